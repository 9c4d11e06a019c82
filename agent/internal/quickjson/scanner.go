package quickjson

// maxDepth is how deeply values may nest on the short cut. The library has a higher limit of its own.
const maxDepth = 100

// scanner steps through JSON. Its methods return false for what is not well formed, and then its position is lost.
type scanner struct {
	data  []byte
	at    int
	depth int
	// unquoted is where a string is put together.
	unquoted []byte
}

func (s *scanner) reset(data []byte) {
	s.data = data
	s.at = 0
	s.depth = 0
}

// peek passes over white space, and returns the byte after it, or zero at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		c := s.data[s.at]
		if c > ' ' || (c != ' ' && c != '\t' && c != '\n' && c != '\r') {
			return c
		}
	}
	return 0
}

func (s *scanner) atEnd() bool { return s.peek() == 0 && s.at == len(s.data) }

// take passes over a mark of punctuation, if it comes next.
func (s *scanner) take(mark byte) bool {
	if s.peek() != mark {
		return false
	}
	s.at++
	return true
}

// word passes over true, false or null, if it comes next.
func (s *scanner) word(word string) bool {
	if s.peek() != word[0] {
		return false
	}

	end := s.at + len(word)
	if end > len(s.data) || string(s.data[s.at:end]) != word {
		return false
	}
	s.at = end
	return true
}

// number returns the next number as it is written.
func (s *scanner) number() ([]byte, bool) {
	s.peek()
	start := s.at

	// No digit may follow a leading zero.
	s.takeEither('-', '-')
	ok := s.takeEither('0', '0') || s.digits()
	if ok && s.takeEither('.', '.') {
		ok = s.digits()
	}
	if ok && s.takeEither('e', 'E') {
		s.takeEither('+', '-')
		ok = s.digits()
	}
	return s.data[start:s.at], ok
}

// takeEither passes over the very next byte, if it is one of two.
func (s *scanner) takeEither(one, other byte) bool {
	if s.at == len(s.data) || (s.data[s.at] != one && s.data[s.at] != other) {
		return false
	}
	s.at++
	return true
}

// digits passes over one or more.
func (s *scanner) digits() bool {
	start := s.at
	for s.at < len(s.data) && isDigit(s.data[s.at]) {
		s.at++
	}
	return s.at > start
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// list calls readElement before each element.
func (s *scanner) list(readElement func() bool) bool {
	if !s.take('[') || s.depth == maxDepth {
		return false
	}
	if s.take(']') {
		return true
	}

	s.depth++
	for more := true; more; more = s.take(',') {
		if !readElement() {
			return false
		}
	}
	s.depth--
	return s.take(']')
}

// object calls readValue before each value. The name is valid until the next string is read.
func (s *scanner) object(readValue func(name []byte) bool) bool {
	if !s.take('{') || s.depth == maxDepth {
		return false
	}
	if s.take('}') {
		return true
	}

	s.depth++
	for more := true; more; more = s.take(',') {
		name, ok := s.unquote()
		if !ok || !s.take(':') || !readValue(name) {
			return false
		}
	}
	s.depth--
	return s.take('}')
}

// skip passes over any value.
func (s *scanner) skip() bool {
	switch s.peek() {
	case '"':
		return s.skipString()
	case '{':
		return s.object(func([]byte) bool { return s.skip() })
	case '[':
		return s.list(s.skip)
	case 't', 'f', 'n':
		return s.word("true") || s.word("false") || s.word("null")
	default:
		_, ok := s.number()
		return ok
	}
}

// value returns the next value as it is written.
func (s *scanner) value() ([]byte, bool) {
	s.peek()
	start := s.at
	ok := s.skip()
	return s.data[start:s.at], ok
}
