#!/usr/bin/env bash
# Writes the archives in this folder with the usual tools, so that the tests read what those really produce.
set -euo pipefail
out=$(cd "$(dirname "$0")" && pwd)
cd "$(mktemp -d)"
mkdir logs
{
    seq -f 'step %g loss 1.9' 200
    echo "OSError: [Errno 122] Disk quota exceeded"
} >logs/job.log
printf '\001\002\003\004%.0s' {1..64} >logs/core.bin
seq -f 'upload of part %g done' 200 >logs/upload.log
pack() { tar --create --owner=0 --group=0 --numeric-owner --mtime=2025-01-01 "$@"; }

gzip -n <logs/job.log >"$out/job.log.gz"
xz <logs/job.log >"$out/job.log.xz"
bzip2 <logs/job.log >"$out/job.log.bz2"
# Two frames, as appending leaves them.
{ head -n 100 logs/job.log | zstd; tail -n +101 logs/job.log | zstd; } >"$out/job.log.zst"
# Through a pipe, zip puts each member's sizes after its data, as GitHub Actions does.
zip -qX - logs/core.bin logs/job.log logs/upload.log | cat >"$out/logs.zip"
pack logs/core.bin logs/job.log logs/upload.log | gzip -n >"$out/logs.tar.gz"
pack --directory "$out" logs.zip | zstd >"$out/nested.tar.zst"

rm -f "$out/locked.zip"
zip -qX -P made-up "$out/locked.zip" logs/job.log
zip -qX "$out/locked.zip" logs/upload.log
python3 -W ignore -c 'import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as archive:
    for log in "job", "upload":
        archive.write(f"logs/{log}.log", "same.log")' "$out/twice.zip"
pack logs/upload.log >"$out/upload.tar"
pack logs/job.log >"$out/job.tar"

# Two frames of several blocks each, and how many bytes the tool itself recovers when they are cut off.
seq -f 'step %g of a run that goes on and on, and prints the same long line at every one of its steps' 6000 >long.log
{ head -n 3000 long.log | zstd; tail -n +3001 long.log | zstd; } >"$out/long.log.zst"
{ head -n 3000 long.log | xz --block-size=100000; tail -n +3001 long.log | xz; } >"$out/long.log.xz"
for kind in zst:zstd xz:xz; do
    name=long.log.${kind%:*}
    size=$(wc -c <"$out/$name")
    for cut in $(seq 31 97 "$size") $(seq $((size - 60)) 7 $((size - 1))); do
        echo "$name $cut $(head -c "$cut" "$out/$name" | { "${kind#*:}" -dc 2>/dev/null || true; } | wc -c)"
    done
done >"$out/recovered.txt"
