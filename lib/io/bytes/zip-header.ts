import { uint16At, uint32At } from './chunks';
import type { Cursor } from './cursor';

const FIXED_BYTES = 30;
const [ENCRYPTED, SIZE_FOLLOWS] = [1, 8];
const [ZIP64_FIELD, UNICODE_NAME_FIELD] = [0x0001, 0x7075];
const SEE_ZIP64 = 0xffffffff;

/** The upper half of the code page in which Windows writes names. No TextDecoder has it. */
const CODE_PAGE_437 =
  'ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0';
const UTF8 = new TextDecoder('utf-8', { fatal: true });

export interface ZipHeader {
  name: string;
  method: number;
  isEncrypted: boolean;
  crc: number;
  /** Null: the writer could not seek, so it put the size and the checksum after the data. */
  packedBytes: number | null;
}

/** macOS writes UTF-8 without setting the flag that says so. */
function nameOf(bytes: Uint8Array): string {
  try {
    return UTF8.decode(bytes);
  } catch {
    return Array.from(bytes, (byte) => CODE_PAGE_437[byte - 0x80] ?? String.fromCharCode(byte)).join('');
  }
}

function extraField(extra: Uint8Array, id: number): Uint8Array | null {
  for (let at = 0, end; at + 4 <= extra.length; at = end) {
    end = at + 4 + uint16At(extra, at + 2);
    if (uint16At(extra, at) === id) return extra.subarray(at + 4, end);
  }
  return null;
}

/** Takes the header that stands before an entry's data. Null: it is cut off. */
export async function takeZipHeader(cursor: Cursor): Promise<ZipHeader | null> {
  const fixed = await cursor.ahead(FIXED_BYTES);
  const nameEnd = FIXED_BYTES + uint16At(fixed, 26);
  const length = nameEnd + uint16At(fixed, 28);
  if ((await cursor.ahead(length)).length < length) return null;

  const header = cursor.take(length);
  const extra = header.subarray(nameEnd);
  const flags = uint16At(header, 6);
  const zip64 = uint32At(header, 18) === SEE_ZIP64 && extraField(extra, ZIP64_FIELD);
  const packedBytes = zip64 ? uint32At(zip64, 8) + uint32At(zip64, 12) * 2 ** 32 : uint32At(header, 18);
  return {
    name: nameOf(extraField(extra, UNICODE_NAME_FIELD)?.subarray(5) ?? header.subarray(FIXED_BYTES, nameEnd)),
    method: uint16At(header, 8),
    isEncrypted: (flags & ENCRYPTED) !== 0,
    crc: uint32At(header, 14),
    packedBytes: flags & SIZE_FOLLOWS ? null : packedBytes,
  };
}
