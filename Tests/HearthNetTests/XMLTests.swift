import HearthBase
import TestSupport
import Testing

@testable import HearthNet

struct XMLTests {
    @Test(arguments: [
        ("<a><b>http://h/?x=1&y=2</b></a>", "http://h/?x=1&y=2"),
        ("<a><b>R&B &amp; soul &amp;amp; & more;</b></a>", "R&B & soul &amp; & more;"),
        ("<a><b>caf&eacute;&nbsp;&#233;&#xE9; &unknown;</b></a>", "café\u{A0}éé &unknown;"),
        ("<a><b>&#55357;&#56832;&#0;&#xFFFF;&#1;</b></a>", "😀"),
        ("<a><b>1 < 2 <3</b></a>", "1 < 2 <3"),
        ("<a><b>x\u{1}\u{0}y\u{FFFE}</b></a>", "xy"),
        ("\n junk <?xml version='1.0'?>\n<a><b>x</b></a>\u{0}\u{0}<a>more", "x"),
        ("\u{FEFF}<a><p:b>x</p:b></a>", "x"),
        ("<a><b>x</B></A>", "x"),
        ("<a></c><b>x</a>", "x"),
        ("<a><b>x</b><c d='cut", "x"),
        ("<a><b>x</", "x"),
        ("<a><!-- -- <b>no</b> --><b><![CDATA[<&amp;>]]> &</b></a>", "<&amp;> &"),
        ("<!DOCTYPE a SYSTEM 'a.dtd'><a><b>x&y;z</b></a>", "x&y;z"),
        ("<?xml version='1.0' encoding='ISO-8859-1'?><a><b>é</b></a>", "é"),
    ])
    func keepsTheTextOfDamagedDocuments(document: String, expected: String) throws {
        #expect(try XMLElement.parse(document).text(of: "b") == expected)
    }

    @Test(arguments: [
        (#"<a v=1 w="ok"/>"#, "1"),
        (#"<a v="1" v="2"w="ok"/>"#, "1"),
        (#"<a v="12" mix" w="ok"/>"#, #"12" mix"#),
        (#"<a v="a<b&c" checked w="ok"/>"#, "a<b&c"),
        (#"<a v="<d xmlns="n"><e f="g"/></d>" w="ok"/>"#, #"<d xmlns="n"><e f="g"/></d>"#),
        (#"<a v="<DIDL-Lite><e f="g">h</e></DIDL-Lite>" w="ok"/>"#, #"<DIDL-Lite><e f="g">h</e></DIDL-Lite>"#),
    ])
    func mendsAttributes(document: String, expected: String) throws {
        let element = try XMLElement.parse(document)
        #expect(element[attribute: "v"] == expected)
        #expect(element[attribute: "w"] == "ok")
    }

    @Test func readsLegacyEncodings() throws {
        func text(_ bytes: [UInt8], declared: String = "") throws -> String {
            try XMLElement.parse(Array("<?xml version='1.0'\(declared)?><a>".utf8) + bytes + "</a>".utf8).text
        }
        #expect(try text([0xE9], declared: " encoding='nonsense'") == "é")
        let wide: [UInt8] = [0xFF, 0xFE] + "<a>é</a>".utf16.flatMap { unit -> [UInt8] in [UInt8(unit), 0] }
        #expect(try XMLElement.parse(wide).text == "é")
    }

    @Test func aMisreadDocumentLogsTheEncodingTakenOnce() async {
        let result = await #expect(processExitsWith: .success, observing: [\.standardErrorContent]) {
            // "é’é", half in Windows-1252 and half in UTF-8, and "Да".
            let mixed = Array("<?xml version='1.0'?><a>".utf8) + [0xE9, 0x92, 0xC3, 0xA9]
            let declared = Array("<?xml version='1.0' encoding='windows-1251'?><a>".utf8) + [0xC4, 0xE0]
            for start in [mixed, declared, mixed] { _ = try XMLElement.parse(start + Array("</a>".utf8)) }
        }
        let log = String(decoding: result?.standardErrorContent ?? [], as: UTF8.self)
        #expect(
            log.split(separator: "\n").filter { $0.contains("XML") }
                == ["windows-1252", "ISO-8859-1"].map {
                    "A device sent XML that is not valid UTF-8. It was read as \($0), which may be wrong."
                })
    }

    @Test(arguments: [
        (String(repeating: "<a>", count: 65), XMLError.tooDeep),
        ("<a>&" + String(repeating: "<a>", count: 64), .tooDeep),
        ("<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>", .entityDeclaration),
        ("junk<!DOCTYPE a [<!ENTITY e SYSTEM 'file:///x'>]><a>&e;</a>", .entityDeclaration),
        ("no markup", .malformed("no element found")),
        ("", .malformed("no element found")),
    ])
    func refuses(document: String, expected: XMLError) {
        #expect(throws: expected) { try XMLElement.parse(document) }
    }

    @Test func writesWhatReadsBackWithoutRepair() throws {
        let awkward = "<&>\"'\t\r\n]]> é😀\u{FFFD}"
        var writer = XMLWriter(declaration: false)
        writer.element("a", ["v": awkward, "absent": nil]) { $0.element("b", text: awkward + "\u{0}\u{1B}\u{FFFF}") }
        let element = try XMLElement.parse(writer.bytes, repairing: false)
        #expect(element.attributes.map(\.value) == [awkward])
        #expect(element.child("b")?.rawText == awkward)
        #expect(writer.string.contains("&lt;&amp;&gt;&quot;&apos;"))
    }

    @Test func repairsAnyDamageIntoWellFormedXML() throws {
        let original =
            #"<?xml version="1.0"?><r><a b="c &amp; d" e='f'>é &#233;<g/><![CDATA[h]]></a><!-- i --><j>k</j></r>"#
        for bytes in mutations(of: Array(original.utf8), count: 3_000) {
            let mended = try XMLRepair.mend(Array(String(guessingEncodingOf: bytes).utf8))
            // The expectation reports a failure, with its input.
            #expect(mended.isEmpty || (try? XMLElement.parse(mended, repairing: false)) != nil, "\(bytes.hex)")
        }
    }
}
