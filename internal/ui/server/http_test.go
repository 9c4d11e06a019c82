package server

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"provenance/transcript"
)

func TestWhoIsAdmitted(t *testing.T) {
	backend := newShop(t)
	host := func(name string) func(*http.Request) { return func(r *http.Request) { r.Host = name } }
	for i, test := range []struct {
		change func(*http.Request)
		status int
	}{
		{host("LocalHost:1"), http.StatusOK},
		{host("[::1]:7768"), http.StatusOK},
		{host("127.0.0.1"), http.StatusOK},
		{host("shop.example:7768"), http.StatusForbidden},
		{host("localhost.shop.example"), http.StatusForbidden},
		{host("127.0.0.1.shop.example"), http.StatusForbidden},
		{host(""), http.StatusForbidden},
		{func(r *http.Request) { r.Header.Del("Authorization") }, http.StatusUnauthorized},
		{func(r *http.Request) { r.SetBasicAuth(password, "") }, http.StatusUnauthorized},
		{func(r *http.Request) { r.SetBasicAuth("", password) }, http.StatusOK},
		{func(r *http.Request) { r.Method = http.MethodDelete }, http.StatusMethodNotAllowed},
	} {
		request := newRequest("/api/session/" + treeRoot)
		test.change(request)
		response := backend.answer(request)

		hasSession := strings.Contains(response.Body.String(), treeRoot)
		if response.Code != test.status || hasSession != (test.status == http.StatusOK) {
			t.Errorf("case %d: got %d %s, want %d", i, response.Code, response.Body, test.status)
		}
	}
}

func TestPagesOfEventsAddUp(t *testing.T) {
	backend := newShop(t)
	events := func(query string) eventPage {
		response := backend.answer(newRequest("/api/session/" + treeRoot + "/events?" + query))
		return decode[eventPage](t, response.Body.String())
	}

	var paged []transcript.Event
	for from := new(int64); from != nil; {
		page := events(fmt.Sprint("limit=2&from=", *from))
		paged = append(paged, page.Data...)
		from = page.Next
	}
	if whole := events("").Data; len(whole) < 5 || !reflect.DeepEqual(paged, whole) {
		t.Errorf("got %+v, want %+v", paged, whole)
	}
}

func FuzzListQuery(f *testing.F) {
	for _, seed := range []string{
		"parentID=null&limit=1", "parentID=%zz", "cursor=e30", "search=%00'&order=asc", "a;b",
	} {
		f.Add(seed)
	}
	backend := newShop(f)
	backend.Warn = func(error) {}

	f.Fuzz(func(t *testing.T, query string) {
		request := newRequest("/api/session")
		request.URL.RawQuery = query
		response := backend.answer(request)
		if response.Code != http.StatusOK && response.Code != http.StatusBadRequest {
			t.Errorf("%d %s", response.Code, response.Body)
		}
	})
}
