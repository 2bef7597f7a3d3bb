import HubLocal
import MediaLibrary
import TestSupport
import Testing
import UPnPKit

@testable import UPnPHosting

private func title(_ text: String) -> Filter { .compare(.title, .contains, text) }

struct SearchCriteriaTests {
    @Test(arguments: [
        ("*", Filter.everything),
        (
            #"dc:title contains "a" or dc:title contains "b" AND dc:title contains "c""#,
            .any([title("a"), .all([title("b"), title("c")])])
        ),
        (
            #"(dc:title contains "a" or dc:title contains "b")and(dc:title contains "c")"#,
            .all([.any([title("a"), title("b")]), title("c")])
        ),
        (#"dc:title contains "say \"and\" \\ (x""#, title(#"say "and" \ (x"#)),
        ("upnp:class=\"OBJECT.container.album.musicAlbum\"\r\n", .kinds([.album])),
        (
            #"upnp:class derivedfrom "object.container.album""#,
            .any([.kinds([.book, .series, .season]), .kinds([.album, .month])])
        ),
        (#"upnp:class derivedfrom "object.item.videoItem""#, .any([.kinds([.video]), .kinds([])])),
        (#"upnp:class derivedfrom "object.item.audio""#, .any([.kinds([]), .kinds([])])),
        (#"upnp:artist[@role="Composer"] contains "x""#, .compare(.composer, .contains, "x")),
        (#"dc:date>="2001-01-01""#, .compare(.date, .greaterOrEqual, "2001-01-01")),
        (#"res@duration < "0:01:30""#, .compare(.duration, .less, "90000")),
        (#"res@protocolInfo contains "image/png""#, .extensions(["png"])),
        (#"upnp:genre != "x""#, .all([.exists(.genre), .not(.compare(.genre, .equals, "x"))])),
        (#"dc:title doesNotContain "x""#, .all([.exists(.title), .not(title("x"))])),
        ("@refID exists false", .not(.nothing)),
        (#"@parentID = "albums""#, .child(of: .view(.albums))),
    ])
    func reads(criteria: String, expected: Filter) throws { #expect(try SearchCriteria.parse(criteria) == expected) }

    @Test(arguments: [
        "dc:title", "dc:title contains", "dc:title contains x", #"dc:title contains "x"#, #"dc:title like "x""#,
        #"(dc:title = "x""#, #"dc:title = "x")"#, #"dc:title = "x" and"#, #"dc:title = "x" dc:title = "y""#,
        "dc:title exists maybe", "()", String(repeating: "(", count: 5_000),
        String(repeating: #"@id = "0" or "#, count: 64) + #"@id = "0""#,
    ])
    func refuses(criteria: String) {
        #expect(#expect(throws: UPnPFault.self) { try SearchCriteria.parse(criteria) }?.code == 708)
    }

    @Test func sortCriteria() throws {
        let keys = try [SortKey](criteria: "+upnp:album, -dc:date,+microsoft:year,dc:title")
        #expect(keys == [SortKey(.album), SortKey(.date, isAscending: false), SortKey(.title)])
        #expect(#expect(throws: UPnPFault.self) { try [SortKey](criteria: "+-dc:title") }?.code == 709)
    }

    @Test func mutatedCriteriaAreReadOrRefused() {
        let sample = #"upnp:artist[@role="Composer"] contains "a\"b" and (res@duration > "0:01:00" or @id = "c1.f2")"#
        for bytes in mutations(of: Array(sample.utf8)) {
            do { _ = try SearchCriteria.parse(String(decoding: bytes, as: UTF8.self)) } catch {
                #expect(error.code == 708)
            }
        }
    }

    @Test(arguments: [
        ObjectID.view(.allPhotos), .file(.max), .collection(0), .savedPlaylist(17), .savedLink(3),
        .fileLink(playlist: 9, position: 2),
    ])
    func idsRoundTrip(id: ObjectID) {
        let path = ObjectPath(ObjectPath(id, in: "c1.c2").text)
        #expect(path?.object == id && path?.container == "c1.c2")
    }

    @Test(arguments: ["", ".", "f", "f-1", "f+1", "x1", "c1..f2", "../etc", "fffffffffffffffffff"])
    func badIDsAreRefused(text: String) { #expect(ObjectPath(text) == nil) }
}
