#!/usr/bin/env bash
# Builds a release into DIST (default: dist/release): an archive for each of PLATFORMS,
# the chart, the install file, a krew manifest and their checksums. It needs helm.
#
#   hack/release.sh VERSION IMAGE DOWNLOAD_URL
#
# IMAGE is the repository:tag that the chart and the install file name. DOWNLOAD_URL
# is the folder that the archives will be served from.
set -euo pipefail
cd "$(dirname "$0")/.."
[[ $# == 3 && $3 ]] || { sed -n '2,/^set /s/^# \?//p' "$0" >&2 && exit 2; }
version=${1#v} image=$2 url=${3%/} dist=${DIST:-dist/release}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$dist"
cp LICENSE "$work"
ln -s joulemap "$work/kubectl-joulemap"

cat >"$dist/krew.yaml" <<END
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: joulemap
spec:
  version: v$version
  shortDescription: Inspect the power models and energy levels of nodes
  description: Trains, inspects and reports on Joulemap's models, and shows what nodes draw.
  platforms:
END
files=(krew.yaml install.yaml "joulemap-$version.tgz")
for platform in ${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64}; do
	os=${platform%/*} arch=${platform#*/}
	archive=joulemap_${version}_${os}_$arch.tar.gz
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -ldflags "-s -w -X main.version=$version" -o "$work/joulemap" ./cmd/joulemap
	tar --create --gzip --file "$dist/$archive" --directory "$work" --owner=0 --group=0 joulemap kubectl-joulemap LICENSE
	read -r sum _ < <(sha256sum "$dist/$archive")
	cat >>"$dist/krew.yaml" <<END
    - selector: {matchLabels: {os: $os, arch: $arch}}
      uri: $url/$archive
      sha256: "$sum"
      bin: joulemap
      files: [{from: joulemap, to: .}, {from: LICENSE, to: .}]
END
	files+=("$archive")
done

cp -r config/chart "$work/chart"
sed -i "s|^  repository: .*|  repository: ${image%:*}|; s|^  tag: .*|  tag: \"${image##*:}\"|" "$work/chart/values.yaml"
helm package "$work/chart" --version "$version" --app-version "$version" --destination "$dist" >/dev/null
sed "s|image: \"joulemap:.*\"|image: \"$image\"|" config/install.yaml >"$dist/install.yaml"
(cd "$dist" && sha256sum "${files[@]}" | tee checksums.txt)
