package test

import (
	"flag"
	"fmt"
	"testing"
	"time"
)

var soakLength = flag.Duration("soak", 4*time.Second, "how long TestSoak runs")

func TestSoak(t *testing.T) {
	t.Parallel()
	t.Log(run(t, buildHost(t, "soak/soak.c"), fmt.Sprint(soakLength.Seconds())))
}
