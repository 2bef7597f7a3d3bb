import HearthBase
import HearthNet
import MediaModel

@testable import HubControl
@testable import HubCore
@testable import HubHome
@testable import HubLocal
@testable import WebAPI

/// What callers of the API and the radio directory send, and what the hub has saved.
extension FuzzTarget {
    private static let inputs: [(operation: any AnyOperation, shape: Shape)] = {
        var seen: Set<ObjectIdentifier> = []
        return API.all.filter { seen.insert(ObjectIdentifier($0.inputType)).inserted }.map { operation in
            let type = operation.inputType
            guard let shape = try? Shape(of: type) else { preconditionFailure("\(type) has no shape") }
            return (operation, shape)
        }
    }()

    /// The first byte chooses one of the API's input types. The rest is a body, as JSON or as a form.
    static let jsonBodies = FuzzTarget(
        "json-bodies",
        seeds: inputs.enumerated().flatMap { index, input in
            [try? JSON.encode(input.shape.example), input.shape.exampleForm].compactMap { body in
                body.map { [UInt8(truncatingIfNeeded: index)] + $0 }
            }
        }
    ) { bytes in
        let input = inputs[Int(bytes.first ?? 0) % inputs.count]
        let request = HTTPRequest(
            "POST", "/", headers: ["Content-Type": "application/x-www-form-urlencoded"], body: Array(bytes.dropFirst()))
        try decode(input.operation.inputType, from: RequestInput.gather(from: request, path: [:], shape: input.shape))
    }

    private static func decode<Input: Decodable>(_: Input.Type, from json: [UInt8]) throws {
        let _: Input = try RequestInput.decode(json)
    }

    static let radioDirectory = FuzzTarget(
        "radio-directory",
        texts:
            #"[{"stationuuid":"0f6f3c1e-52b4-4d0a-9c55-1b7f3a2e8d90","name":"Jazz \u00e0 FM","url":"http://fm.test/a.pls","url_resolved":"http://128.0.0.1:80/a","favicon":"https://fm.test/a.png","tags":"jazz,swing","countrycode":"FR","codec":"MP3","bitrate":128}]"#,
        #"[{"name":"Norway","iso_3166_1":"NO","stationcount":12},{"name":"de1.api.radio-browser.info","stationcount":"1e3"}]"#
    ) { bytes, _ in
        let reply = try JSON.decode(JSON.self, from: bytes)
        for (station, logo) in reply.items.compactMap(DirectoryStation.read) {
            for url in [station.url, logo].compactMap(\.self) {
                precondition(WebAddress(url)?.isLoopback == false, "a browser could not name it")
            }
            precondition(station.name == station.name.printable, "it is not one line of text")
        }
        _ = reply.items.map { (DirectoryHeading($0, isCountry: true), DirectoryHeading($0, isCountry: false)) }
        for origin in DirectoryServers.origins(in: reply) {
            precondition(WebAddress(origin)?.host.hasSuffix(".radio-browser.info") != false, "it is another site")
        }
    }

    private static let track = #"{"url":"http://h/a","kind":"audio","duration":9.5,"size":9,"sampleRate":44100}"#

    static let saved = FuzzTarget(
        "saved",
        texts:
            #"{"track":\#(track),"alternatives":[{"url":"http://h/b"}],"ref":{"kind":"sharedFile","value":"7","namedBy":"network"},"audioChoice":"2","subtitlesChoice":"en","subtitleFiles":[{"url":"s","isForced":true}]}"#,
        #"{"source":"/a","start":1.5,"conversion":{"format":"mp3","mimeType":"audio/mpeg","copiesAudio":false,"copiesVideo":false,"sampleRate":44100,"channels":2,"width":16,"height":9}}"#,
        #"{"current":1,"hasRunOut":false,"slideSeconds":5,"isGapless":true,"watch":{"current":{"entry":1,"track":\#(track),"needsHub":true},"positionMoves":true,"isResting":false,"slideSeconds":5,"hasStarted":true,"isRunning":true,"wasAway":false,"loadedAt":1,"position":2,"positionAt":3,"seenAt":4}}"#,
        #"{"id":"a","adapter":"upnp","name":"TV","address":"10.0.0.2","location":"http://10.0.0.2/","roles":["player"],"rank":1,"macAddresses":[],"ownsHost":false,"isTransient":false,"isSimulated":false,"features":["play"]}"#
    ) { bytes, _ in
        func read<Record: Decodable>(_: Record.Type) -> Record? { try? JSON.decode(from: bytes) }
        _ = read(SavedItem.self).map { SavedItem($0.item(among: LibraryOrigins { _ in false })) }
        _ = try? read(SavedOrder.self)?.order()
        _ = read(SavedProgress.self)?.progress.watch.map { ($0.estimate(at: 10), $0.remaining(at: 10)) }
        _ = (read(SavedFacet.self)?.record, read(SavedPlayer.self)?.settings, read(SavedStream.self)?.stream)
        _ = try JSON.decode(JSON.self, from: bytes)
    }
}

extension Shape {
    /// A value with every member filled in.
    fileprivate var example: JSON {
        switch self {
        case .nullable(let inner): inner.example
        case .integer, .number: .number(1)
        case .boolean: true
        case .list(let item): [item.example]
        case .map(let value): ["a": value.example]
        case .object: .object(Dictionary(members.map { ($0.name, $0.shape.example) }) { $1 })
        case .choice(let names): .string(names.first ?? "")
        case .date: "2001-01-01T00:00:00Z"
        case .string, .anything: "a"
        }
    }

    /// The same as a form. Nil if a form cannot hold it.
    fileprivate var exampleForm: [UInt8]? {
        func text(_ value: JSON) -> String? {
            switch value {
            case .string(let text): text
            case .array(let items): items.first.flatMap(text)
            case .object, .null: nil
            default: try? JSON.text(value)
            }
        }
        let fields = members.compactMap { member in text(member.shape.example).map { "\(member.name)=\($0)" } }
        return fields.count == members.count ? Array(fields.joined(separator: "&").utf8) : nil
    }
}
