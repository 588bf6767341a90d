#!/bin/sh
# Writes a root file system as a tar stream, for `docker import`.
# Usage: rootfs.sh SERVERS BASE, two conda environments: the servers, and a shell with the C library.
set -eu
servers=$1
base=$2
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT

mkdir -p "$root/etc" "$root/usr" "$root/tmp"
chmod 755 "$root"
chmod 1777 "$root/tmp"
cp -RL "$base"/*-conda-linux-gnu/sysroot/lib64 "$root/lib64"
ln -s lib64 "$root/lib"
ln -sf bash "$base/bin/sh"
ln -s "$base/bin" "$root/bin"
ln -s "$base/bin" "$root/usr/bin"
echo 'root:x:0:0::/root:/bin/sh' >"$root/etc/passwd"
echo 'root:x:0:' >"$root/etc/group"
echo 'hosts: files dns' >"$root/etc/nsswitch.conf"
cp "$(dirname "$0")/entrypoint.sh" "$root/entrypoint.sh"

# Conda environments hold their own absolute path, so they keep it inside the image.
tar -c --owner=0 --group=0 -C "$root" . -C / "${servers#/}" "${base#/}/bin" "${base#/}/lib"
