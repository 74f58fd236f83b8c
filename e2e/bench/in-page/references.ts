/** The least that importing or searching could do. Each runs in a worker, and returns what it counted. */

export async function parseFiles(files: ArrayBuffer[]): Promise<number> {
  let records = 0;
  for (const file of files) {
    const lines = new TextDecoder().decode(file).split('\n');
    for (const line of lines) if (line && JSON.parse(line)) records++;
  }
  return records;
}

export async function scanText({ urls, word }: { urls: string[]; word: string }): Promise<number> {
  const pattern = new RegExp(word, 'gi');
  let matches = 0;
  async function scanNext(): Promise<void> {
    for (let url; (url = urls.pop());) {
      const bytes = await (await fetch(url)).arrayBuffer();
      matches += new TextDecoder().decode(bytes).match(pattern)?.length ?? 0;
    }
  }
  // Some files are on their way while one is scanned.
  await Promise.all([scanNext(), scanNext(), scanNext()]);
  return matches;
}
