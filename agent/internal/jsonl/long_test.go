package jsonl

import "testing"

func FuzzLongAgreesWithTheLibrary(f *testing.F) {
	for _, seed := range []string{`""`, `"a\n\t\"b\\"`, `"\u00e9\/é"`, `"\ud83d"`, "\"\xff\"", `null`, `7`, `"a\`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var got Long
		var want string
		if err, wantErr := Unmarshal(data, &got), Unmarshal(data, &want); (err == nil) != (wantErr == nil) || err == nil && string(got) != want {
			t.Errorf("got %q, %v; want %q, %v", got, err, want, wantErr)
		}
	})
}
