package report

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// startChromium skips the test if there is none, except in CI. It has no WebGL, which is slow in software, so a run's page opens on its map.
func startChromium(t *testing.T) context.Context { return startChromiumWith(t, "disable-3d-apis") }

func startChromiumWith(t *testing.T, flag string) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("chromium is not on PATH")
	} else if err != nil {
		t.Fatal(err)
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(),
		chromedp.ExecPath(path), chromedp.Headless, chromedp.NoFirstRun, chromedp.Flag("no-sandbox", os.Getuid() == 0),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true),
		chromedp.Flag("disable-dev-shm-usage", true), chromedp.Flag(flag, true))
	t.Cleanup(stop)
	ctx, _ := chromedp.NewContext(allocator)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = chromedp.Cancel(ctx) })
	return ctx
}

// patience is how long a busy machine may take over one page.
const patience = 2 * time.Minute

// tab is an open page. Its test fails on any message in the console, and on any request but for the page itself.
type tab struct {
	t         *testing.T
	ctx       context.Context
	downloads string
}

func openTab(chromium context.Context, t *testing.T, page *Page) *tab {
	path, _ := saved(t, page)
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	ctx, closeTab := chromedp.NewContext(chromium)
	ctx, giveUp := context.WithTimeout(ctx, patience)
	var lock sync.Mutex
	var heard []string
	err := chromedp.Listen(ctx, func(event any) {
		lock.Lock()
		defer lock.Unlock()
		if news := newsOf(event); news != "" {
			heard = append(heard, news)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	b := &tab{t, ctx, t.TempDir()}
	t.Cleanup(func() {
		closeTab()
		giveUp()
		lock.Lock()
		defer lock.Unlock()
		if !slices.Equal(heard, []string{"a request for " + address}) {
			t.Errorf("want only the request for the page, got %q", heard)
		}
	})
	must(chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads,
	}))
	b.do(chromedp.EmulateViewport(1300, 1000), chromedp.Navigate(address))
	b.awaitFigures()
	return b
}

func newsOf(event any) string {
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		return e.ExceptionDetails.Text + " " + e.ExceptionDetails.Exception.Description
	case *runtime.EventConsoleAPICalled:
		return fmt.Sprint("console.", e.Type)
	case *log.EventEntryAdded:
		if !strings.Contains(e.Entry.Text, "GPU stall due to ReadPixels") { // how Chromium shows WebGL that is drawn in software
			return e.Entry.Text
		}
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(e.Request.URL, "data:") {
			return "a request for " + e.Request.URL
		}
	}
	return ""
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

func evaluate[T any](b *tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		b.t.Fatal(expression, err)
	}
	return value
}

func (b *tab) eval(expression string) string {
	b.t.Helper()
	return evaluate[string](b, "String("+expression+")")
}

func (b *tab) until(what string, holds func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(patience / 4); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never came about: %s", what)
		}
	}
}

func (b *tab) await(condition string) {
	b.t.Helper()
	b.until(condition, func() bool { return b.eval(condition) == "true" })
}

// awaitFigures waits until each figure is drawn as wide as its place.
func (b *tab) awaitFigures() {
	b.t.Helper()
	b.await(`!document.querySelector("[aria-busy]") && [...document.querySelectorAll("figure:has([data-save=svg])")]
		.map(figure => figure.querySelector("svg")).every(svg => svg && svg.getAttribute("width") == svg.parentNode.clientWidth)`)
}

func (b *tab) text(selector string) string {
	b.t.Helper()
	return b.eval(fmt.Sprintf("document.querySelector(%q).textContent", selector))
}

// click uses the mouse, so it misses what is covered or takes no pointer.
func (b *tab) click(selector string) {
	b.t.Helper()
	middle := evaluate[[2]float64](b, fmt.Sprintf(`(element => {
		element.scrollIntoView({block: "center"});
		const {x, y, width, height} = element.getBoundingClientRect();
		return [x + width / 2, y + height / 2];
	})(document.querySelector(%q))`, selector))
	b.do(chromedp.MouseClickXY(middle[0], middle[1]))
}

// choose steps through a menu with the keys.
func (b *tab) choose(menu string, index int) {
	b.t.Helper()
	element := fmt.Sprintf("document.getElementsByName(%q)[0]", menu)
	from := evaluate[int](b, element+".focus(), "+element+".selectedIndex")
	b.do(chromedp.KeyEvent(strings.Repeat(kb.ArrowDown, max(0, index-from)) + strings.Repeat(kb.ArrowUp, max(0, from-index))))
	b.await(fmt.Sprint(element, ".selectedIndex == ", index))
	b.awaitFigures()
}

// save clicks a figure's button, and returns the file.
func (b *tab) save(figure, format string) []byte {
	b.t.Helper()
	pause := time.After(110 * time.Millisecond) // Chromium drops a page's eleventh download within a second
	defer func() { <-pause }()
	b.click(fmt.Sprintf("[data-figure=%q] [data-save=%s]", figure, format))
	path := filepath.Join(b.downloads, figure+"."+format)
	b.until(path, func() bool {
		info, err := os.Stat(path)
		return err == nil && info.Size() > 0
	})
	defer os.Remove(path)
	return must(os.ReadFile(path))
}

// checkWhole holds the page to a phone's width, and looks for numbers gone wrong and for names that became markup.
func (b *tab) checkWhole() {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(375, 700))
	b.awaitFigures()
	for _, fault := range []string{
		`document.documentElement.scrollWidth > 375`,
		`/NaN|undefined|Infinity/.test(document.querySelector("main").innerHTML)`,
		`document.images.length > 0 || document.scripts.length != 2`,
	} {
		if b.eval(fault) != "false" {
			b.t.Error(fault)
		}
	}
}
