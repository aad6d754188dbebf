package doctor

import (
	"fmt"

	"brood/internal/quantity"
	"brood/internal/runtime/setting"
	"brood/internal/toolchain/cache"
)

func checkCache(settings setting.Settings) Finding {
	switch {
	case settings.CacheBytes == 0:
		return fine("off, since BROOD_CACHE_SIZE is 0")
	case settings.Dump != "":
		return fine("off, since BROOD_DUMP is set")
	case settings.CacheFolder == "":
		return trouble(Warning, "there is no home folder, so every build starts afresh", "Set BROOD_CACHE_DIR to a folder of your own.")
	}
	if err := cache.New(nil, settings.CacheFolder, settings.CacheBytes).Check(); err != nil {
		return trouble(Warning, fmt.Sprintf("%s cannot be used, so every build starts afresh: %v", settings.CacheFolder, err),
			"Set BROOD_CACHE_DIR to another folder, or make this one yours alone, with room to write:\n"+
				"chmod -R u+rwX,go= "+quoted(settings.CacheFolder))
	}
	return fine("%s, up to %s", settings.CacheFolder, quantity.Bytes(settings.CacheBytes))
}
