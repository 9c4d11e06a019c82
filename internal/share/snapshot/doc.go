// Package snapshot is the stored form of a shared tree of sessions, as docs/internals/snapshot-format.md describes it.
//
// A [Remote] has one ref for each root, and a [Link] for each commit that does not name its session. The [Tip] of a ref
// has a [Manifest], which lists chunks of events. An [Extension] redacts and appends what is new of a local tree,
// and [Events] reads a session's chunks back.
package snapshot
