/** Most trace text is ASCII, on which a plain character class is several times faster than a Unicode property. */
export const ASCII = /^[\0-\x7f]*$/;
