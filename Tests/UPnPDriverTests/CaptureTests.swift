import HearthBase
import HubCore
import HubTestSupport
import MediaModel
import Synchronization
import TestSupport
import Testing
import UPnPKit

@testable import HearthNet
@testable import UPnPDriver

/// The captures in `upnp-more`, each read as that folder's `SOURCES.md` says.
@Suite(.samples, .sealedNetwork) struct CaptureTests {
    enum Capture: String, CaseIterable {
        case sony = "device-sony-bluray.xml"
        case awox = "device-awox.xml"
        case makeMKV = "device-makemkv.xml"
        case samsung = "device-samsung-cable-box.xml"
        case naim = "soap-naim-positioninfo.xml"
        case technisat = "lastchange-technisat.xml"
        case teac = "lastchange-teac.xml"
        case minimServer = "didl-minimserver-track.xml"
        case roon = "didl-roon-on-linn.xml"
        case recentShow = "didl-sonos-recent-show.xml"
        case gerbera = "didl-gerbera-bad-class.xml"
        case stereoPair = "sonos-zonegroups-stereo-pair.xml"
        case lg = "fault-lg-701.xml"
        case sonosNotify = "ssdp-sonos-notify.txt"
        case windows = "ssdp-windows-pnrp.txt"
    }

    private static let origin = "http://192.168.77.20:1400"
    private static let location = origin + "/description.xml"

    @Test func everyCaptureHasAReading() throws {
        #expect(try Samples.names(in: "upnp-more").sorted() == Capture.allCases.map(\.rawValue).sorted())
    }

    @Test(arguments: Capture.allCases) func isReadRightly(_ capture: Capture) async throws {
        let bytes = try Samples.bytes("upnp-more/" + capture.rawValue)
        switch capture {
        case .sony: try await rendererWithoutAName(bytes)
        case .awox: try await rendererWithoutAType(bytes)
        case .makeMKV: try await serverWithABareBase(bytes)
        case .samsung: try await serverInAForeignRoot(bytes)
        case .naim: try positionWithRawMetadata(bytes)
        case .technisat: stateAfterDamage(bytes)
        case .teac: eventThatIsCutOff(bytes)
        case .minimServer: try trackWithoutProtocolInfo(bytes)
        case .roon: try trackWithoutAnAddress(bytes)
        case .recentShow: try trackOnAShare(bytes)
        case .gerbera: try containerWithABadClass(bytes)
        case .stereoPair: try pairOfSpeakers(bytes)
        case .lg: try await refusalOfANewTrack(bytes)
        case .sonosNotify: try announcementWithSeveralLocations(bytes)
        case .windows: try replyOfAnotherProtocol(bytes)
        }
    }

    // MARK: Descriptions

    private func device(_ bytes: [UInt8], at location: String = location) throws -> DeviceDescription {
        try DeviceDescription(parsing: bytes, location: #require(WebAddress(location)))
    }

    /// What the driver lists for a description that is served on loopback.
    private func records(_ description: [UInt8]) async throws -> [FacetRecord] {
        try await serving({ $0.path == "/d.xml" ? HTTPResponse(type: "text/xml", bytes: description) : .notFound }) {
            let location = try #require(WebAddress($0 + "/d.xml"))
            return try await withHub(isServing: false, drivers: []) { hub in
                try await UPnPDeviceDriver(hub.core).probe(.location(location)).map(\.record)
            }
        }
    }

    private func rendererWithoutAName(_ bytes: [UInt8]) async throws {
        #expect(try device(bytes).services.count == 3)
        let records = try await records(bytes)
        #expect(records.map(\.roles) == [[.player]])
        #expect(records.map(\.name) == ["BDP-S5500"])
    }

    private func rendererWithoutAType(_ bytes: [UInt8]) async throws {
        let control = try device(bytes).service(AVTransport.self)?.controlURL
        #expect(control == Self.origin + "/MediaRenderer_AVTransport/control")
        #expect(try await records(bytes).map(\.roles) == [[.player]])
    }

    private func serverWithABareBase(_ bytes: [UInt8]) async throws {
        let control = try device(bytes).service(ContentDirectory.self)?.controlURL
        #expect(control == "http://192.168.77.20:51001/upnp/control/cds")
        // Without its URLBase, the driver's questions stay on the test's own port.
        let unbased = String(decoding: bytes, as: UTF8.self).replacing("URLBase", with: "Unused")
        #expect(try await records(Array(unbased.utf8)).map(\.roles) == [[.library]])
    }

    private func serverInAForeignRoot(_ bytes: [UInt8]) async throws {
        let control = try device(bytes).service(ContentDirectory.self)?.controlURL
        #expect(control == Self.origin + "/ContentDirectory_SECCntURL")
        let records = try await records(bytes)
        #expect(records.map(\.roles) == [[.library]])
        #expect(records.map(\.name) == ["DMS"])
    }

    // MARK: Replies and events

    private func positionWithRawMetadata(_ bytes: [UInt8]) throws {
        var state = RendererState(location: Self.location)
        state.merge(reply: try SOAP.parseResponse(bytes))
        let report = PlayerReport(state)
        #expect(state.trackNumber == 1)
        #expect(report.position == 3)
        #expect(report.track?.duration == 192)
        #expect(report.track?.url.hasSuffix("/MediaItems/83.mp3") == true)
    }

    private func state(_ former: String, after lastChange: [UInt8]) -> RendererState {
        var state = RendererState(location: Self.location)
        state.merge(event: ["TransportState": former])
        state.merge(event: PropertySet.changes(inLastChange: String(decoding: lastChange, as: UTF8.self)))
        return state
    }

    private func stateAfterDamage(_ bytes: [UInt8]) {
        let state = state("STOPPED", after: bytes)
        #expect(state["TransportStatus"] == "OK")
        #expect(PlayerReport(state).state == .playing)
        #expect(PlayerReport(state).track?.url.hasSuffix("$1610613443.jpg") == true)
    }

    private func eventThatIsCutOff(_ bytes: [UInt8]) {
        let report = PlayerReport(state("PAUSED_PLAYBACK", after: bytes))
        #expect(report.state == .paused)
        #expect(report.track?.url.hasSuffix("O0$1$8I332043.mp3") == true)
    }

    private func pairOfSpeakers(_ bytes: [UInt8]) throws {
        // The capture is the argument's element, with its value still escaped.
        let topology = try SonosTopology(parsing: XMLElement.parse(bytes).value)
        #expect(topology.groups.map { $0.members.map(\.room) } == [["Office"]])
        #expect(topology.groups.map { WebAddress($0.coordinator.location)?.host } == ["192.168.77.21"])
        #expect(topology.group(of: "RINCON_FFFFFFFFF0000FFF0") == nil)
    }

    private func refusalOfANewTrack(_ fault: [UInt8]) async throws {
        #expect(#expect(throws: UPnPFault.self) { try SOAP.parseResponse(fault) }?.code == 701)
        let commands = Mutex<[String]>([])
        let tv: HTTPServer.Handler = { request in
            let action = try SOAP.parseRequest(request.body).action
            let isRefused = commands.withLock { commands in
                defer { if !action.hasPrefix("Get") { commands.append(action) } }
                return action == "SetAVTransportURI" && !commands.contains(action)
            }
            let reply = SOAP.response(action, serviceType: "t", arguments: ["CurrentTransportState": "PLAYING"])
            return HTTPResponse(isRefused ? 500 : 200, type: "text/xml", bytes: isRefused ? fault : reply)
        }
        try await serving(tv) { origin in
            let text = """
                <root><device><serviceList><service><serviceType>\(AVTransport.declaration.type)</serviceType>
                <controlURL>/c</controlURL></service></serviceList></device></root>
                """
            let service = try #require(RemoteService(AVTransport.self, of: device(Array(text.utf8), at: origin)))
            try await TransportClient(service).play(uri: "http://nas/a.mp3", metadata: "")
        }
        let sent = Array(commands.withLock { $0 }.drop { $0 == "Stop" })
        #expect(sent == ["SetAVTransportURI", "Stop", "SetAVTransportURI", "Play"])
    }

    // MARK: Metadata

    /// The one object of a document, as a listing or a player's report gives it.
    private func object(_ bytes: [UInt8]) throws -> DIDLObject {
        let objects = try DIDL.parse(String(decoding: bytes, as: UTF8.self))
        #expect(objects.count == 1)
        return try #require(objects.first).resolvingAddresses(against: WebAddress(Self.location))
    }

    private func written(_ name: String, in bytes: [UInt8]) throws -> String {
        try #require(XMLElement.parse(bytes).descendant(name)).text
    }

    private func trackWithoutProtocolInfo(_ bytes: [UInt8]) throws {
        let item = try #require(LibraryNode(object(bytes)).item(namedBy: .network))
        #expect(item.info.title?.hasSuffix("Colin Matthews & Imogen Holst") == true)
        #expect(item.info.kind == .audio)
        #expect(try item.track.url == written("res", in: bytes))
    }

    private func trackWithoutAnAddress(_ bytes: [UInt8]) throws {
        let node = LibraryNode(try object(bytes))
        #expect(node.info.title == "Sabotage")
        #expect(node.info.artist == "Beastie Boys")
        #expect(node.info.duration == 178)
        #expect(node.info.kind == .audio)
        #expect(node.artwork?.hasSuffix("?scale=fit&width=512&height=512&format=image%2Fpng") == true)
        #expect(node.item(namedBy: .network) == nil)
    }

    private func trackOnAShare(_ bytes: [UInt8]) throws {
        let object = try object(bytes)
        let node = LibraryNode(object)
        #expect(object.upnpClass.hasPrefix(DIDLClass.track))
        #expect(node.info.kind == .audio)
        #expect(node.info.title == "17 - Track 17")
        #expect(try node.forms.map(\.url) == [written("res", in: bytes)])
        #expect(try node.artwork == Self.origin + written("albumArtURI", in: bytes))
        #expect(node.item(namedBy: .network) == nil)
    }

    private func containerWithABadClass(_ bytes: [UInt8]) throws {
        let node = LibraryNode(try object(bytes))
        #expect(node.isContainer)
        #expect(node.id == "2")
        #expect(node.info.title == "media")
    }

    // MARK: SSDP

    private func sighting(_ message: SSDPMessage) throws -> SSDPSighting? {
        var presence = SSDPPresence()
        return presence.heard(message, from: try #require(IPv4Address("192.168.77.20")), on: 1, at: .zero)
    }

    private func announcementWithSeveralLocations(_ bytes: [UInt8]) throws {
        let message = try #require(SSDPMessage(bytes))
        #expect(message.notice == .alive)
        #expect(message.bootID == 222)
        #expect(message.udn == "uuid:RINCON_02000000000201400")
        #expect(try sighting(message)?.location == Self.origin + "/xml/device_description.xml")
    }

    private func replyOfAnotherProtocol(_ bytes: [UInt8]) throws {
        #expect(try SSDPMessage(bytes).flatMap(sighting) == nil)
    }
}
