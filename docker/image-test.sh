#!/usr/bin/env bash
# Builds the real Dockerfile with buildah and tries the image, with neither a
# container engine nor an image registry. It needs root, buildah and debootstrap.
#
# The base stands in for the official Go image: a minimal Debian with this
# machine's Go, certificates and pip settings. ROOTFS may name a folder in which
# that Debian is kept between runs.
set -euo pipefail
cd "$(dirname "$0")/.."

for program in buildah debootstrap unshare ip; do
  command -v $program >/dev/null || { echo "install buildah, debootstrap and iproute2 first" >&2; exit 1; }
done
[ "$(id -u)" = 0 ] || { echo "debootstrap and chroot need root" >&2; exit 1; }

scratch=$(mktemp -d)
group=
trap 'rm -rf --one-file-system "$scratch"; [ -z "$group" ] || rmdir "$group"' EXIT # no process may be left in it

# Binder gives 2 GB, and says so in MEM_LIMIT. A control group enforces that: one of
# systemd's, or else one below this script's own in the first version's hierarchy.
limit=2000000000
if [ -d /run/systemd/system ]; then
  limited=(systemd-run --quiet --scope -p MemoryMax=$limit -p MemorySwapMax=0)
else
  own=$(sed -n 's/^[0-9]*:memory://p' /proc/self/cgroup)
  [ -n "$own" ] || { echo "limiting the memory needs systemd or control groups of version 1" >&2; exit 1; }
  group=$(mktemp --directory "/sys/fs/cgroup/memory$own/tnkit-XXXXXX")
  echo $limit >"$group/memory.limit_in_bytes"
  echo 0 >"$group/memory.swappiness"
  limited=(sh -c 'echo $$ >"$0/cgroup.procs" && exec "$@"' "$group")
fi
"${limited[@]}" dd if=/dev/zero of=/dev/null bs=$((limit + limit / 20)) count=1 iflag=fullblock || status=$?
[ "${status:-0}" = 137 ] || { echo "the memory limit is not enforced" >&2; exit 1; }
echo "A process that passed the limit was killed, as it should be."
killed() { [ -z "$group" ] || grep '^oom_kill ' "$group/memory.oom_control"; }
killed_before=$(killed)

export BUILDAH_ISOLATION=chroot
buildah=(buildah --root "$scratch/images" --runroot "$scratch/run" --storage-driver vfs)

echo "== the base"
rootfs=${ROOTFS:-$scratch/debian}
[ -d "$rootfs" ] || debootstrap --variant=minbase --include=ca-certificates bookworm "$rootfs" >/dev/null
base=$("${buildah[@]}" from scratch)
"${buildah[@]}" copy --quiet "$base" "$rootfs" /
"${buildah[@]}" copy --quiet "$base" "$(go env GOROOT)" /usr/local/go
for path in /usr/local/share/ca-certificates /etc/ssl/certs/ca-certificates.crt /etc/pip.conf; do
  [ ! -e $path ] || "${buildah[@]}" copy --quiet "$base" $path $path
done
"${buildah[@]}" config --env PATH=/usr/local/go/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
  --env GOTOOLCHAIN=local "$base"
"${buildah[@]}" commit --quiet --rm "$base" tnkit-base

echo "== the image, for a user of Binder's choice"
"${buildah[@]}" bud --pull-never --build-arg BASE=tnkit-base --build-arg NB_USER=visitor --build-arg NB_UID=1234 --tag tnkit .
container=$("${buildah[@]}" from --pull-never tnkit)
"${buildah[@]}" images

# "buildah run" ignores an image's entry point and command, so they are read from it.
setting() { "${buildah[@]}" inspect --type image --format "{{range .OCIv1.Config.$1}}{{println .}}{{end}}" tnkit | grep .; }
mapfile -t entrypoint < <(setting Entrypoint)
mapfile -t command < <(setting Cmd)

# offline runs the image in a network that has nothing but its own loopback.
offline() {
  "${limited[@]}" unshare --net sh -c 'ip link set lo up && exec "$@"' - \
    "${buildah[@]}" run --env MEM_LIMIT=$limit --volume "$PWD/docker:/checks:ro" "$@"
}
check=("$container" -- "${entrypoint[@]}" python3 /checks/check.py)

echo "== the default command, with as many notebooks as there are tutorials"
tutorials=(notebooks/*.ipynb)
offline "${check[@]}" lab ${#tutorials[@]} "${command[@]}"

echo "== repo2docker's command, with /etc/jupyter hidden as on Binder"
mkdir "$scratch/empty"
offline --volume "$scratch/empty:/etc/jupyter:ro" "${check[@]}" lab 1 jupyter notebook --ip 0.0.0.0 --no-browser

echo "== under JupyterHub, with an empty home"
install --directory --owner 1234 "$scratch/home"
offline --volume "$scratch/home:/home/visitor" "${check[@]}" hub

echo "== a login shell, as in JupyterLab's terminal"
offline "$container" -- bash --login -c 'type tnkit go jupyter'

echo "== Binder's rules, and the tutorials"
offline "${check[@]}" run sh -c \
  '[ "$(id -un):$(id -u):$PWD" = visitor:1234:/home/visitor ] && [ -w go.mod ] && cd / && tnkit run ~/notebooks/*.ipynb'

[ "$(killed)" = "$killed_before" ] || { echo "a process of the image was killed for its memory" >&2; exit 1; }
echo "The image works."
