import { setImmediate as nextTurn } from "node:timers/promises";
import { type CancellationToken, MessageType, ShowMessageNotification } from "vscode-languageserver/node";
import {
  type Arms,
  type Fixture,
  type FixtureResult,
  type Progress,
  describeEvidence,
  generateArms,
  listFixtures,
  loadEvidence,
  runFixtures,
  selectFixtures,
} from "../../native-checks/index";
import { createChecker } from "../../rules/checker";
import type { Checker } from "../../rules/checker-api";
import { loadGrammar, packagePath } from "../workspace/assets";
import type { Client } from "./client";
import type { FixtureRun, Tools } from "./protocol";
import { type Runs, toolsOf } from "./runs";

const NEVER_RECORDED = "Never recorded.";

/** It waits a turn first, so that messages are read between the analyses of two fixtures. */
async function newChecker(): Promise<Checker> {
  await nextTurn();
  return createChecker(loadGrammar());
}

/** The fixtures that ship with the product, as the editor uses them. */
export class Fixtures {
  private catalog?: readonly Fixture[];
  private readonly evidence = new Map<string, Promise<ReadonlyMap<string, string>>>();

  constructor(
    private readonly client: Client,
    private readonly runs: Runs,
  ) {}

  select(names: readonly string[]): Fixture[] {
    this.catalog ??= listFixtures(packagePath("fixtures"));
    return selectFixtures(this.catalog, names);
  }

  ofRule(rule: string): Fixture[] {
    return this.select([]).filter((fixture) => fixture.rule === rule);
  }

  arms(id: string): Promise<Arms> {
    const fixture = this.select([]).find((candidate) => candidate.id === id);
    if (!fixture) throw new Error(`no fixture is named "${id}"`);
    return generateArms(fixture, newChecker);
  }

  /** By fixture id, a sentence on its recording. Damaged evidence costs only these sentences. */
  recorded(rule: string): Promise<ReadonlyMap<string, string>> {
    const sentences =
      this.evidence.get(rule) ??
      loadEvidence(this.ofRule(rule), newChecker).then(
        (all) =>
          new Map([
            ...this.ofRule(rule).map(({ id }) => [id, NEVER_RECORDED] as const),
            ...all.map((evidence) => [evidence.id, describeEvidence(evidence)] as const),
          ]),
        (error: unknown) => {
          this.client.logFailure("The recorded evidence was not read", error);
          return new Map<string, string>();
        },
      );
    this.evidence.set(rule, sentences);
    return sentences;
  }

  /** For the extension, which shows progress and results itself. */
  async runForView(names: readonly string[], tools: Tools, token: CancellationToken): Promise<FixtureRun> {
    const notify = (progress: Progress): void => this.client.notifyExtension("fencelint/fixtureProgress", progress);
    const results = await this.run(names, tools, [token], notify);
    const recorded: Record<string, string> = {};
    for (const { id, rule } of results) {
      const sentence = (await this.recorded(rule)).get(id);
      if (sentence !== undefined) recorded[id] = sentence;
    }
    return { results, recorded };
  }

  /** For any other editor: standard progress, then a message. */
  async runWithMessages(names: readonly string[], token: CancellationToken): Promise<FixtureResult[]> {
    const { connection, options } = this.client;
    const progress = await this.client.beginProgress("fencelint fixtures", undefined, true);
    const tokens = progress ? [token, progress.token] : [token];
    try {
      const results = await this.run(names, options.fixtures ?? {}, tokens, ({ id, stage }) => {
        if (stage !== "trial") progress?.report(`${id}: ${stage}`);
      });
      const message = results.map(({ id, verdict, reason }) => `${id}: ${verdict} (${reason})`).join("\n");
      await connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Info, message });
      return results;
    } finally {
      progress?.done();
    }
  }

  private run(
    names: readonly string[],
    tools: Tools,
    tokens: readonly CancellationToken[],
    onProgress: (progress: Progress) => void,
  ): Promise<FixtureResult[]> {
    return this.runs.start(tokens, (signal) =>
      runFixtures(this.select(names), { ...toolsOf(tools), createChecker: newChecker, signal, onProgress }),
    );
  }
}
