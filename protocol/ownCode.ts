import type { Frame } from './types';

/**
 * Where code that is not the user's own comes from: the system, or a language's toolchain.
 * The plugin gets these too, so they use only what JavaScript and Python read alike.
 */
export const NOT_OWN_CODE = {
  source: [
    '^/usr/(include|lib)/',
    '/include/c\\+\\+/',
    '^/rustc/',
    '^/rust/deps/',
    '/rustc-[\\d.]+/library/',
    '^library/\\w+/src/.*\\.rs',
    '/rustlib/src/',
    '/(libsanitizer|compiler-rt)/',
    'vg_replace_',
  ],
  library: ['^(/usr)?/lib(32|64)?/', '/lib(stdc\\+\\+|gcc_s)\\.so'],
};

const systemSource = new RegExp(NOT_OWN_CODE.source.join('|'));
const systemLibrary = new RegExp(NOT_OWN_CODE.library.join('|'));

/** Whether a frame has source, and is neither in a system library nor from a system header. */
export const isOwnCode = ({ file, library = '' }: Pick<Frame, 'file' | 'library'>): boolean =>
  !!file && !systemSource.test(file) && !systemLibrary.test(library);
