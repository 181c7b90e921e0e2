import { DriverError } from '../../../protocol';
import { shellQuote } from '../../platform/executables';
import type { Env } from '../../platform/paths';

const MIB = 1 << 20;
const DEFAULT_CAP_MIB = 256;
const SEGMENTS_PER_CAP = 16;
const RING_CAP = 4 * MIB;
const RING_SEGMENT = RING_CAP / SEGMENTS_PER_CAP;
const BLOCK = 16_384;

/** Removed at the first failed write. Removing a file works on a full disk; making one may not. */
export const INTACT_FILE = 'intact';
export const PID_FILE = 'writer';

/** How many of a pane's newest bytes are kept. */
export function spoolCap(env: Env): number {
  const given = env.GDB_DRIVER_SPOOL_MB;
  if (!given) return DEFAULT_CAP_MIB * MIB;
  if (/^[1-9]\d{0,6}$/.test(given)) return Number(given) * MIB;
  throw new DriverError(
    'invalid_params',
    `GDB_DRIVER_SPOOL_MB is "${given}", which is not a whole number of megabytes.`,
    `Set it to 1 or more, or unset it for ${DEFAULT_CAP_MIB}.`,
  );
}

/**
 * A shell script that copies its input into segment files, each named by the offset of its first
 * byte. One runs for every pane, so it is sh and dd rather than a Node process. With `bs`, dd
 * writes each read at once; it returns after `count` reads, which is when the script rotates.
 *
 * After a failed write it carries on in `ring`, a small spool in memory, and tries the disk again
 * at each rotation. If that fails too it discards a few reads at a time: the pane never waits.
 */
export function writerScript(folder: string, ring: string, offset: number, cap: number): string {
  return `cd ${shellQuote(folder)} || exec cat
PATH=$PATH:/usr/bin:/bin; umask 077; echo $$ >${PID_FILE}
on_disk() { dir=. segment=${cap / SEGMENTS_PER_CAP} cap=${cap}; }
in_memory() { dir=${shellQuote(ring)} segment=${RING_SEGMENT} cap=${RING_CAP}; }
on_disk; start=${offset} size=0
while :; do
  file=$dir/$(printf %016d $start) before=$size
  dd bs=${BLOCK} count=$((segment / ${BLOCK})) >>"$file"; failed=$?
  size=$(wc -c <"$file") || size=0
  if [ $failed = 0 ]; then
    [ $size -gt $before ] || exit 0
    [ $size -ge $segment ] || continue
    start=$((start + size)) size=0
    set -- "$dir"/[0-9]*
    while [ $# -gt 1 ] && [ "\${2##*/}" -le $((start - cap)) ]; do rm -f "$1"; shift; done
    [ "$dir" = . ] || { dd if=/dev/zero of=probe bs=${MIB} count=1 && on_disk; rm -f probe; }
  elif [ "$dir" = . ]; then
    rm -f ${INTACT_FILE}; [ $size -gt 0 ] || rm -f "$file"
    in_memory; start=$((start + size)) size=0
  else
    [ $(dd bs=${BLOCK} count=64 | wc -c) -gt 0 ] || exit 0
  fi
done`;
}
