import HearthBase
import Synchronization
import TestSupport
import Testing

@testable import MediaLibrary

struct PageTests {
    private final class Counter: Sendable {
        let value = Atomic(0)
    }

    @Test func eachEntryIsWrittenOnceUntilTheLibraryChanges() async throws {
        let shelf = try Shelf(["a.mp3": mp3(), "b.mp3": mp3(), "c.mp3": mp3()])
        try await shelf.open { library throws in
            let written = Counter()
            func page(_ listing: Listing, from start: Int = 0, count: Int = .max, mark: String = "") async throws
                -> String
            {
                var style = PageStyle(name: "test" + mark, container: nil, separator: UInt8(ascii: ",")) {
                    written.value.add(1, ordering: .relaxed)
                    return Array(($0.title + mark).utf8)
                }
                style.isLasting = { _ in mark != "?" }
                let page = try await library.page(of: listing, from: start, count: count, in: style)
                return
                    "\(String(decoding: page.bytes, as: UTF8.self)) \(page.count)/\(page.total), \(written.value.exchange(0, ordering: .relaxed)) new"
            }
            let tracks = Listing.children(of: .view(.tracks))
            #expect(try await page(tracks, count: 2) == "a,b 2/3, 2 new")
            #expect(try await page(tracks, from: 1) == "b,c 2/3, 1 new")
            #expect(try await page(tracks) == "a,b,c 3/3, 0 new")
            #expect(try await page(tracks, from: 9) == " 0/3, 0 new")
            #expect(
                try await page(.search(.kinds([.audio]), sort: [SortKey(.title, isAscending: false)]))
                    == "c,b,a 3/3, 0 new")
            #expect(try await page(tracks, count: 1, mark: "!") == "a! 1/3, 1 new")
            for _ in 1...2 { #expect(try await page(tracks, count: 1, mark: "?") == "a? 1/3, 1 new") }
            try shelf.write("b.mp3", track("bb"))
            try await eventually("the change showed") { try await page(tracks).hasPrefix("a,bb,c 3/3") }
        }
    }

    @Test func readyEntriesComeBackWholeAndStayWithinTheirBound() {
        let style = PageStyle(name: "test", container: nil) { _ in [] }
        var entries = ReadyEntries(capacity: 1 << 20)
        let texts = (0..<3_000).map {
            Array("<item id=\"\($0 * 7919)\">\(String(repeating: "markup \($0 % 5)", count: $0 % 200))</item>".utf8)
        }
        for (number, text) in texts.enumerated() {
            entries.keep(text, of: .file(number), kind: number % 3 == 0 ? .video : .audio, in: style)
        }
        #expect(entries.joined(ArraySlice(texts.indices.map(ObjectID.file)), in: style) == Array(texts.joined()))
        #expect(entries.joined([.file(0), .collection(0)], in: style) == nil)

        let noise = (0..<40).map { _ in [UInt8].random(count: 30_000) }
        for (number, text) in noise.enumerated() { entries.keep(text, of: .collection(number), kind: nil, in: style) }
        #expect(entries.joined([.file(0)], in: style) == nil)
        #expect(entries.joined([.collection(noise.count - 1)], in: style) == noise.last)
    }
}
