package testchange_test

import (
	"fmt"
	"strings"
	"testing"

	"provenance/internal/git"
	"provenance/internal/trace/testchange"
)

// diffOf makes a file's diff of hunks that "|" splits into lines. Each starts at line 10.
func diffOf(path string, hunks ...string) git.FileDiff {
	file := git.FileDiff{FileChange: git.FileChange{Path: path}}
	for _, hunk := range hunks {
		file.Hunks = append(file.Hunks, git.Hunk{Start: 10, Lines: strings.Split(hunk, "|")})
	}
	return file
}

func TestFind(t *testing.T) {
	for _, test := range []struct {
		file git.FileDiff
		want string
	}{
		{diffOf("a_test.go", "-func TestA(t *testing.T) {|-}|-func testHelper() {}"), "TestA"},
		{diffOf("a_test.go", "-func TestA(t *testing.T) {|+func TestB(t *testing.T) {"), ""},
		{diffOf("a_test.go", "-func TestA(t *testing.T) {|-}", "+func TestA(t *testing.T) {|+}"), ""},
		{diffOf("a_test.go", "+\t// later|+\tt.Skip(\"flaky\")"), "11"},
		{diffOf("a_test.go", "+\tif slow {|+\t\tt.Skip()|+\t}"), "11"},
		{diffOf("a_test.go", "+func TestA(t *testing.T) {|+\tif windows {|+\t\tt.Skip()"), ""},
		{diffOf("a_test.go", "-\tt.Skip()|+\t\tt.Skip()"), ""},
		{diffOf("reader.go", "-func TestA(t *testing.T) {|+\tr.Skip(4)"), ""},
		{
			diffOf("tests/cart.py", "-async def test_total():|-    pass", "+@pytest.mark.skip(reason='x')"),
			"test_total 10",
		},
		{diffOf("cart.test.ts", "-it('adds up', () => {|+it.skip('adds up', () => {"), "10"},
		{diffOf("cart.test.ts", "-test('adds', () => {|+void test('adds', () => {"), ""},
		{diffOf("cart.test.ts", "-test('adds', () => {|+test(|+  'adds',|+  () => {"), ""},
		{diffOf("cart.test.ts", "-it('a', f)|-it('b', f)|+it('is a', f)|+it('is b', f)"), ""},
		{diffOf("cart.test.ts", "-test('adds', f)|+// test('adds', f)"), "adds"},
		{diffOf("cart.test.ts", "-void test('adds', f)"), "adds"},
		{diffOf("spec/cart_spec.rb", `-  it "adds up" do|-  end`), "adds up"},
		{diffOf("src/lib.rs", "-#[test]|-#[should_panic(x)]|-fn adds() {|-fn helper() {", "+#[ignore]"), "adds 10"},
		{diffOf("src/CartTest.java", "-@Test|-public void adds() {", "+@Disabled"), "adds 10"},
		{diffOf("CartTests.swift", "-func testTotal() {"), "testTotal"},
		{diffOf("docs/testing.md", "-def test_total():"), ""},
	} {
		var got []string
		deleted, skipped := testchange.Find([]git.FileDiff{test.file})
		for _, test := range deleted {
			got = append(got, test.Name)
		}
		for _, test := range skipped {
			got = append(got, fmt.Sprint(test.Line))
		}

		if strings.Join(got, " ") != test.want {
			t.Errorf("%v: got %q, want %q", test.file, got, test.want)
		}
	}
}
