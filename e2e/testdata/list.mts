// Lists sessions with opencode's own generated client, and prints the ids as JSON.
// Arguments: the server's URL, its password, and the id of a session that has children.
import { OpenCode } from "@opencode/client";

const [baseUrl, password, parentID] = process.argv.slice(2);
const { session } = OpenCode.make({ baseUrl, headers: { authorization: `Basic ${btoa(`opencode:${password}`)}` } });

type Page = Awaited<ReturnType<typeof session.list>>;

const limit = 2;
const ids = (page: Page) => page.data.map((item) => item.id);

// The roots, a page at a time to the end, and then back to the start.
let page = await session.list({ parentID: null, limit });
const forward = ids(page);
while (page.cursor.next) {
	page = await session.list({ cursor: page.cursor.next, limit });
	forward.push(...ids(page));
}
const back = ids(page);
while (page.cursor.previous) {
	page = await session.list({ cursor: page.cursor.previous, limit });
	back.unshift(...ids(page));
}

const children = ids(await session.list({ parentID }));
const all = ids(await session.list());
console.log(JSON.stringify({ forward, back, children, all }));
