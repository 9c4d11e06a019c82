//go:build e2e

package e2e

import (
	"context"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"provenance/internal/testenv"
)

var screenshots = flag.String("screenshots", "", "write pictures of the pages to this `directory`; report.png is the one in docs")

// browser is a tab of headless Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context
	// requests has every URL that a page asked for, also those that its policy blocked.
	requests *sync.Map
}

func newBrowser(s *sandbox) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program(s.t, "chromium")), chromedp.NoInheritEnv, chromedp.Env(s.env...),
		chromedp.StartTimeout(commandLimit), chromedp.WindowSize(1200, 900))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	b := browser{t: s.t, requests: &sync.Map{}}
	limited, stop := context.WithTimeout(context.Background(), commandLimit)
	s.t.Cleanup(stop)
	allocator, stop := chromedp.NewExecAllocator(limited, options...)
	s.t.Cleanup(stop)
	b.ctx, stop = chromedp.NewContext(allocator, chromedp.WithListener(func(event any) {
		if request, ok := event.(*network.EventRequestWillBeSent); ok {
			b.requests.Store(request.Request.URL, true)
		}
	}))
	s.t.Cleanup(stop)
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b browser) is(condition string) bool {
	holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")"))
	return err == nil && holds // there is an error while the next page loads
}

// expect waits for each condition, which is JavaScript.
func (b browser) expect(conditions ...string) {
	b.t.Helper()
	for _, condition := range conditions {
		for deadline := time.Now().Add(30 * time.Second); !b.is(condition); time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				b.picture("failed")
				b.t.Fatalf("never true: %s", condition)
			}
		}
	}
}

func shows(text string) string { return fmt.Sprintf("document.body.innerText.includes(%q)", text) }

const fitsTheWindow = "document.documentElement.scrollWidth <= innerWidth"

// press tabs to the next element that fits a selector, and presses a key there.
func (b browser) press(selector, key string) {
	b.t.Helper()
	for tabs := 0; !b.is(fmt.Sprintf("document.activeElement.matches(%q)", selector)); tabs++ {
		if tabs > 100 {
			b.t.Fatalf("the keyboard does not reach %s", selector)
		}
		b.do(chromedp.KeyEvent(kb.Tab))
	}
	b.do(chromedp.KeyEvent(key))
}

func (b browser) prefer(scheme string) {
	b.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		b.t.Fatal(err)
	}
}

func (b browser) picture(name string) {
	b.t.Helper()
	if *screenshots == "" {
		return
	}
	png, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	if err != nil {
		b.t.Fatal(err)
	}
	testenv.WriteFile(b.t, filepath.Join(*screenshots, name+".png"), string(png))
}

func (b browser) expectRequestsOnlyTo(part string) {
	b.t.Helper()
	count := 0
	for address := range b.requests.Range {
		if count++; !strings.Contains(address.(string), part) && address != "data:," || strings.Contains(address.(string), "owned") {
			b.t.Errorf("the page asked for %s", address)
		}
	}
	if count == 0 {
		b.t.Error("not even the page's own request was seen")
	}
}

func TestReportInBrowser(t *testing.T) {
	s := newSandbox(t)
	s.sh("provenance demo --dir ../demo && ../demo/enter provenance triage --log ci.log --format html >report.html")
	b := newBrowser(s)
	b.do(chromedp.EmulateViewport(1200, 862, chromedp.EmulateScale(1.5)), chromedp.Navigate("file://"+filepath.Join(s.repo, "report.html")))
	b.expect(shows("most likely caused"), shows("TestRounding"), shows("Rates"), fitsTheWindow)

	const isDark = `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`
	b.prefer("light")
	b.expect("!(" + isDark + ")")
	b.picture("report")
	b.prefer("dark")
	b.expect(isDark)
	b.picture("report-dark")
	b.press("[name=theme]", kb.ArrowRight)
	b.expect("!(" + isDark + ")")

	// The first edit after Tax's lane is in a transcript that is still folded.
	b.press(".lane:nth-child(3) .mark.edit", kb.Enter)
	const target = `document.querySelector(":target")`
	b.expect(target+`.querySelector(".diff .add").checkVisibility()`, target+".getBoundingClientRect().top < innerHeight")
	b.picture("report-step")
	b.press(".step:not([open]) > summary", kb.Enter)
	b.expect("document.activeElement.parentElement.open")

	b.do(chromedp.EmulateViewport(390, 1600))
	b.expect("scrollTo(0, 0) || " + fitsTheWindow)
	b.picture("report-narrow")
	b.expectRequestsOnlyTo("/report.html")
}

func TestServedPagesInBrowser(t *testing.T) {
	const password, id = "open-sesame", "01a2ae1d-0000-7000-8000-000000000001"
	s := newSandbox(t)
	if err := testenv.CopyStore("omp-18", filepath.Join(s.home, ".omp/agent"), s.home); err != nil {
		t.Fatal(err)
	}
	testenv.Isolate(t) // for Plant's git
	testenv.Plant(t, s.home, s.repo, id, testenv.Markup+strings.Repeat("long", 500), 150)
	host, stop := s.serve(password)

	b := newBrowser(s)
	b.do(chromedp.Navigate((&url.URL{Scheme: "http", User: url.UserPassword("dev", password), Host: host}).String()))
	b.expect(shows("Make the total test pass"), fitsTheWindow)
	b.picture("roots")
	b.press("[type=search]", "script"+kb.Enter)
	b.expect(`document.querySelectorAll("tbody tr").length == 1`)
	b.press("tbody a", kb.Enter)
	b.expect(shows("Transcripts"))
	b.picture("session")
	b.press("tbody a", kb.Enter)
	b.expect(shows("after a check had failed"), `!document.querySelectorAll("details").forEach(folded => folded.open = true)`,
		shows("</pre></details>"), `!document.querySelector("script, img") && document.title != "owned"`, fitsTheWindow)
	b.picture("commit")
	b.expectRequestsOnlyTo(host)

	stop() // the browser's open connections must not hold it up
}
