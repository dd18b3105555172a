/**
 * SQLite's write-ahead log needs memory that all its users share, so it is unsafe on a network drive, where they may
 * be on several machines. The rollback journal needs only file locks.
 */
import { spawnSync } from 'node:child_process';
import { statfsSync } from 'node:fs';
import { realPath } from '../../files/paths.ts';

/** What Linux's statfs calls the file systems that several machines can mount. */
const SHARED_TYPES = new Set(
  Object.values({
    nfs: 0x6969,
    smb: 0x517b,
    cifs: 0xff534d42,
    smb2: 0xfe534d42,
    openAfs: 0x5346414f,
    kernelAfs: 0x6b414653,
    ceph: 0x00c36400,
    lustre: 0x0bd00bd0,
    gpfs: 0x47504653,
    beeGfs: 0x19830326,
    panFs: 0xaad7aaea,
    gfs2: 0x01161970,
    ocfs2: 0x7461636f,
    plan9: 0x01021997,
    virtualBox: 0x786f4256,
    // FUSE includes sshfs and GlusterFS. Treating a local FUSE file system as shared costs only speed.
    fuse: 0x65735546,
  }),
);

function isOnNetwork(folder: string): boolean {
  // A mapped drive's real path is that of its share.
  if (process.platform === 'win32') return realPath(folder).startsWith('\\\\');
  if (process.platform === 'linux')
    return SHARED_TYPES.has(Number(BigInt.asUintN(32, statfsSync(folder, { bigint: true }).type)));
  // macOS gives its file systems no fixed numbers, but only a local one comes from a device.
  const { stdout } = spawnSync('/bin/df', ['-P', folder], { encoding: 'utf8' });
  return !stdout?.includes('\n/dev/');
}

export function journalModeFor(folder: string): 'WAL' | 'DELETE' {
  return isOnNetwork(folder) ? 'DELETE' : 'WAL';
}
