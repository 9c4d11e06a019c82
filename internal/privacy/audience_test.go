package privacy_test

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"provenance/internal/privacy"
	"provenance/resolver"
)

// fill sets every string to "@" and its field's name, and gives every pointer, list and map one item.
func fill(value reflect.Value, name string) {
	switch value.Kind() {
	case reflect.String:
		value.SetString("@" + name)
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), name)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fill(value.Index(0), name)
	case reflect.Map:
		key, item := reflect.New(value.Type().Key()).Elem(), reflect.New(value.Type().Elem()).Elem()
		fill(key, name)
		fill(item, name)
		value.Set(reflect.MakeMap(value.Type()))
		value.SetMapIndex(key, item)
	case reflect.Struct:
		for field, member := range value.Fields() {
			if field.IsExported() {
				fill(member, field.Name)
			}
		}
	default:
	}
}

// A field that a link or a request gains is filled too, so this fails if the public would see it.
func TestThePublicReadsOnlyPlainSnapshotsOnTheCodesRemote(t *testing.T) {
	notOfATranscript := strings.Fields("@ID @ParentID @RootID @SessionID @Agent @Basis @Proof @Kind @Outcome @Commits")

	for tree, c := range map[string]struct{ isSnapshot, isPrivate, isShown bool }{
		"a session of this machine":          {false, false, false},
		"an encrypted or separate snapshot":  {true, true, false},
		"a plain snapshot beside the source": {true, false, true},
	} {
		var result struct {
			Links  []resolver.Link
			Cause  *resolver.Cause
			ByName map[string]resolver.Tree
		}
		fill(reflect.ValueOf(&result).Elem(), "")
		link := &result.Links[0]
		link.Status, link.Snapshot, link.Private = resolver.Resolved, c.isSnapshot, c.isPrivate
		result.Cause.Tree, result.ByName = link.Tree, map[string]resolver.Tree{"tree": link.Tree}

		got := asJSON(privacy.For(privacy.Public, result))
		if c.isShown && got != asJSON(result) {
			t.Errorf("%s must be shown whole: %s", tree, got)
		}
		for _, field := range regexp.MustCompile(`@\w+`).FindAllString(got, -1) {
			if !c.isShown && !slices.Contains(notOfATranscript, field) {
				t.Errorf("%s must be withheld, and shows its %s", tree, field[1:])
			}
		}
	}
}
