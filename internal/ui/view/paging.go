package view

// Paging says which part of a list a page has.
type Paging struct {
	// Number counts from 1, up to Pages.
	Number, Pages int
	// First and Last are the places of the page's items among all of them, counted from 1.
	First, Last, Total int
}

// pageOf returns the items of a page. A number out of range stands for the nearest page.
func pageOf[T any](items []T, number, size int) ([]T, Paging) {
	paging := Paging{Total: len(items), Pages: max((len(items)+size-1)/size, 1)}
	paging.Number = min(max(number, 1), paging.Pages)

	start := (paging.Number - 1) * size
	paging.First = min(start+1, len(items))
	paging.Last = min(start+size, len(items))
	return items[start:paging.Last], paging
}

// Nearby returns the numbers of the pages to offer: the first, the last, and those around this one. A zero is a gap.
func (p Paging) Nearby() []int {
	const reach = 3

	var numbers []int
	for number := 1; number <= p.Pages; number++ {
		isNear := number == 1 || number == p.Pages || max(number-p.Number, p.Number-number) <= reach
		if isNear {
			numbers = append(numbers, number)
		} else if numbers[len(numbers)-1] != 0 {
			numbers = append(numbers, 0)
		}
	}
	return numbers
}
