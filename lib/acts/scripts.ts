import type { Call } from '@/lib/model/events';
import { effectOf } from './effect';
import type { ShellCommand } from './shell';
import { linesHintedBy } from './signs';
import { argumentOf, SHELL_TOOLS } from '@/lib/model/tool-names';
import { operationsOf } from './tools';
import { operandsOf } from './words';

/** Something that a script shows signs of doing. Whether it got that far is not recorded. */
export interface ScriptStep {
  /** The command that started the script. */
  script: ShellCommand;
  /** The step as a shell call of its own, against which an act can be matched. */
  call: Call;
}

/** What a command prints once it has done its work. */
export const SUCCESS_OUTPUTS: [command: string, output: RegExp][] = [
  ['git commit', /^\[.{1,200} [\da-f]{7,40}\] /m],
  ['git push', /^To \S+\r?\n [ +*] .* -> /m],
];

const INTERPRETER = /^(?:python[\d.]*|node|tsx|ruby)$/;
const SHELL_SCRIPT = /^#!.*\b(?:ba|z|da)?sh\b/;

const LITERAL = String.raw`(?:'[^'\n]{1,500}'|"[^"\n]{1,500}")`;
const VALUE = String.raw`(${LITERAL}|\w{1,64})`;
const FIRST_ARGUMENT = String.raw`\(\s*${VALUE}\s*[,)]`;
const pattern = (source: string): RegExp => new RegExp(source, 'g');

const STARTS_PROGRAM = pattern(
  String.raw`\b(?:system|popen|subprocess\.\w+|exec(?:File)?Sync|spawn(?:Sync)?)\(((?:[\s[,]*${LITERAL}){1,20})`,
);
/** With the program that does the same to a file. */
const FILE_STEPS: [program: string, code: RegExp][] = [
  ['tee', pattern(String.raw`\bopen\(\s*${VALUE}\s*,\s*(?:mode=)?['"][wax]`)],
  ['tee', pattern(String.raw`(?<![\w'"])${VALUE}\)?\.write_(?:text|bytes)\(`)],
  ['tee', pattern(String.raw`\b(?:(?:write|append)File(?:Sync)?|File\.write)${FIRST_ARGUMENT}`)],
  ['rm', pattern(String.raw`\b(?:os\.(?:remove|unlink)|rmtree|rmSync|unlinkSync)${FIRST_ARGUMENT}`)],
];
const ASSIGNMENT = pattern(String.raw`\b(\w{1,64}) ?= ?(?:(?:pathlib\.)?Path\()?(${LITERAL})`);

/**
 * Returns the function that takes a run's calls in order, and gives the steps of the scripts that each runs: from
 * code in the line, from a file that an earlier call wrote, from what the script printed, or from its name.
 */
export function scriptReader(): (call: Call) => ScriptStep[] {
  const written = new Map<string, string>();
  return (call) => {
    const { commands, files, argument } = operationsOf(call);
    const given = argumentOf(call.args, SHELL_TOOLS.has(call.tool) ? argument : 'content');
    const text = Array.isArray(given) ? given.join(' ') : typeof given === 'string' ? given : '';
    // A shell line writes a file or feeds a program from a here-document.
    const body = text.includes('<<') ? text.slice(text.indexOf('\n', text.indexOf('<<')) + 1) : '';
    const content = commands.length > 0 ? body : text;
    for (const { mode, path } of files) if (mode === 'write' && content) written.set(nameOf(path), content);

    const printed =
      commands.length > 0 ? SUCCESS_OUTPUTS.filter(([, output]) => output.test(call.result ?? '')) : [];
    return commands.flatMap((script) => {
      const asCall = (command: string | string[]): Call => ({
        ...call,
        args: { command, workdir: script.folder },
      });
      const { program, path, args, wraps } = script;
      if (wraps) return [];
      const isInterpreter = INTERPRETER.test(program);
      const name = isInterpreter ? nameOf(operandsOf(args)[0] ?? '') : program;
      const file = written.get(name);
      const isOpaque = printed.length > 0 && effectOf(asCall([path, ...args])) === null;
      const lines = isOpaque ? printed.map(([command]) => command) : [];
      if (file === undefined) lines.push(...linesHintedBy(script));
      if (file !== undefined && (name.endsWith('sh') || SHELL_SCRIPT.test(file))) lines.push(file);
      else if (file !== undefined) lines.push(...linesInCode(file));
      else if (isInterpreter)
        lines.push(...linesInCode(/^-[ce]$/.test(args[0] ?? '') ? (args[1] ?? '') : content));
      return lines.map((line) => ({ script, call: asCall(line) }));
    });
  };
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The programs that Python, JavaScript or Ruby starts and the files that it changes, where it spells them out. */
function linesInCode(code: string): string[] {
  const values = new Map([...code.matchAll(ASSIGNMENT)].map(([, name, literal]) => [name, literal]));
  const started = [...code.matchAll(STARTS_PROGRAM)].map(([, list = '']) =>
    (list.match(pattern(LITERAL)) ?? []).map((literal) => literal.slice(1, -1)).join(' '),
  );
  const changed = FILE_STEPS.flatMap(([program, step]) =>
    // A path that is computed may be any file.
    [...code.matchAll(step)].map(
      ([, value = '']) => `${program} ${/^\w/.test(value) ? (values.get(value) ?? '*') : value}`,
    ),
  );
  return [...new Set([...started, ...changed])];
}
