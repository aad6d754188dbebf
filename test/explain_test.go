package test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// markup would run, or end the page's data, if the page took it for anything but text.
const markup = `</script><!--<img src=x onerror="document.title='ran'"><script>document.title='ran'</script>`

const pageSource = `// ` + markup + `
kernel void first(global int *x) { x[get_global_id(0)] = 1; }
kernel void second(global float *y, global const float *table, global const int *index) {
	y[get_global_id(0)] =
		table[index[get_global_id(0)]] /
		y[0];
}
`

func openInBrowser(t *testing.T, file string) context.Context {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.WSURLReadTimeout(patience))
	limited, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), patience)
	t.Cleanup(cancel)
	allocator, cancel := chromedp.NewExecAllocator(limited, options...)
	t.Cleanup(cancel)
	browser, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	if err := chromedp.Do(browser, chromedp.Navigate((&url.URL{Scheme: "file", Path: file}).String())); err != nil {
		t.Fatal(err)
	}
	return browser
}

func TestExplainPageInABrowser(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	source, page := filepath.Join(folder, `<b>"é.cl`), filepath.Join(folder, "page.html")
	if err := os.WriteFile(source, []byte(pageSource), 0o600); err != nil {
		t.Fatal(err)
	}
	run(t, product(t, "brood"), "explain", source, "--html", page)
	browser := openInBrowser(t, page)
	do := func(action chromedp.Action[chromedp.Void]) {
		t.Helper()
		if err := chromedp.Do(browser, action); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(selector, want string) {
		t.Helper()
		text, err := chromedp.Run(browser, chromedp.Evaluate[string](fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent).join("\n")`, selector)))
		if err != nil || !strings.Contains(text, want) {
			t.Errorf("%s lacks %q (%v) in:\n%s", selector, want, err, text)
		}
	}

	expect("title", source)
	expect("h1", source)
	expect("#source", markup)
	expect("#facts", "kernel first")
	do(chromedp.SendKeys(chromedp.CSS("#kernel"), "s"))
	expect("#facts", "kernel second")
	expect("#source .costly", "\t\t^ gather")

	do(chromedp.Click(chromedp.CSS(`#source [data-line="4"]`)))
	expect("#source .chosen", "y[get_global_id(0)] =")
	do(chromedp.Click(chromedp.CSS(`#facts [data-line="5"]`)))
	expect("#facts .chosen", "% line 5")
	expect("#source .chosen", "table[index")
	expect("#code .chosen", "divps")
	do(chromedp.Click(`//button[text()="input"]`))
	expect("#code .chosen", "fdiv float")
	do(chromedp.Click(`//button[text()="work-groups"]`))
	expect("#code .chosen", "fdiv <")
	do(chromedp.Click(chromedp.CSS(`#code [data-line="6"]`)))
	expect("#source .chosen", "y[0];")
	do(chromedp.Click(`//button[text()="printf"]`))
	expect("#status", "changed nothing")
}
