package shell

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"provenance/internal/testenv"
)

func TestParsePowerShell(t *testing.T) {
	for script, want := range map[string]string{
		`a; b`:   `a; b!`,
		`a && b`: `a!; b!`,
		`a || b`: `a; b`,
		"a\r\nif ($LASTEXITCODE -ne 0) { exit 1 }\r\nb": `a!; b!`,
		`a; exit $LASTEXITCODE`:                         `a!`,
		"a `\n  -x # b\n<# c #>":                        `a -x!`,
		`if (a) { b } else { c }`:                       `a; b; c`,
		`$t = @{ make = 1 }; & '.\x y\a.exe' 'it''s'`:   `./x y/a.exe it's!`,
		`$Name = 'tax'; go test "./$name/..." 2>$null`:  `go test ./tax/...! 2>/dev/null`,
		`a "x $(b) ""y""" $env:HOME`:                    `b; a x $(…) "y" $env:HOME!`,

		`cd C:\shop; Push-Location web; a; Pop-Location; b`: `a in C:/shop/web; b! in C:/shop`,
		`a 2>&1 | Select-Object -Last 8`:                    `a; tail -n 8!`,
		`a | sls -Pattern 'ok','FAIL' | select -First 2`:    `a; grep ok|FAIL; head -n 2!`,
		`Invoke-Pester tests`:                               `Invoke-Pester tests`,
		`invoke-pester -CI`:                                 `Invoke-Pester -CI!`,
		`pwsh -NoProfile -Command "a; b"`:                   `pwsh -NoProfile -Command a; b; a; b!`,
		`pwsh -File .\test.ps1 -All`:                        `pwsh -File .\test.ps1 -All; ./test.ps1 -All!`,

		"git commit -m @'\nIt's `done` ($x)\n'@\nb": "git commit -m It's `done` ($x); b!",
		"$x = 1\n@\"\r\n$x`t\"y\"\r\n\"@ | a":       `a! given "1\t\"y\"\n"`,

		`Set-Content -Encoding utf8 a.txt -Value 'x','y'`:   `tee a.txt! given "x\ny\n"`,
		`'x' | Out-File -Append a.txt`:                      `tee -a a.txt! given "x\n"`,
		`'x' > a.txt`:                                       `tee a.txt! given "x\n"`,
		`Set-Content a.txt $unset`:                          `tee a.txt!`,
		`[IO.File]::WriteAllText((Join-Path s a.txt), 'x')`: `tee s/a.txt! given "x"`,
		`Move-Item -Force -Destination new -Path src\old`:   `mv src/old new!`,
		`Rename-Item src\a.go b.go`:                         `mv -T src/a.go src/b.go!`,
		`Remove-Item a,b -Recurse -ErrorAction Stop`:        `rm a b!`,
		`Remove-Item a -WhatIf`:                             ``,
	} {
		if got := outline(ParsePowerShell(script)); got != want {
			t.Errorf("%q:\n got %q\nwant %q", script, got, want)
		}
	}
}

func TestAnyTextIsPowerShell(t *testing.T) {
	pieces := strings.Split("a~ ~\n~\r~;~|~||~&~&&~(~)~{~}~@{~@(~$(~$x~$x=~'~\"~@'\n~\n'@~@\"\n~`~,~>~2>&1~#~<#~-~. ~"+
		"-replace~.Replace~[IO.File]::WriteAllText~mv~ren~select~Set-Content~pwsh~ -c ~cd~popd", "~")

	testenv.Property(t, func(t *rapid.T) {
		script := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60).Draw(t, "pieces"), "")
		for _, command := range ParsePowerShell(script) {
			if len(command.Args) == 0 && command.Source == "" && len(command.Redirects) == 0 {
				t.Errorf("%q has an empty command", script)
			}
		}
	})
}

func TestDeepBracketsEndTheReading(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads a large script")
	}

	if commands := ParsePowerShell("a; " + strings.Repeat("(", 1<<20)); len(commands) != 1 {
		t.Errorf("deep brackets gave %d commands", len(commands))
	}
}
