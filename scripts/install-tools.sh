#!/bin/sh
# The tests need TeX, Poppler, Chromium and a font with Chinese. On Debian, install whichever are missing.
set -eu
has() { command -v "$1" >/dev/null 2>&1; }

wanted=""
if ! has pdflatex || ! kpsewhich tikz.sty lmodern.sty xcolor.sty >/dev/null; then
  wanted="texlive-latex-base texlive-latex-recommended texlive-pictures lmodern"
fi
has pdftotext || wanted="$wanted poppler-utils"
has chromium || has chromium-browser || has google-chrome || wanted="$wanted chromium"
has fc-list && [ -n "$(fc-list :lang=zh)" ] || wanted="$wanted fontconfig fonts-noto-cjk"
[ -n "$wanted" ] || exit 0

if ! has apt-get; then
  echo "Install your system's equivalents of these Debian packages, then run this again: $wanted" >&2
  exit 1
fi
[ "$(id -u)" = 0 ] && as_root="" || as_root="sudo"
$as_root apt-get update -qq
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $wanted
