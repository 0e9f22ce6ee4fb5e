# `make` builds the plugin. Then, in this folder: crossfeed run vessels/buoy.toml --for 60
SDK ?= ../../sdk/include
SUFFIX := $(if $(filter Windows_NT,$(OS)),dll,$(if $(filter Darwin,$(shell uname)),dylib,so))

plugins/flywheel.$(SUFFIX): flywheel.c $(SDK)/crossfeed.h
	mkdir -p plugins
	$(CC) -std=c11 -O2 -Wall -Wextra -shared -fPIC -I$(SDK) $(CFLAGS) -o $@ $< -lm
