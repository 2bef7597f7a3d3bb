import HearthBase
import HearthNet
import Synchronization
import TestSupport
import Testing

@testable import UPnPKit

/// What a client remembers of a device must not outlive the device's move or restart.
@Suite(.sealedNetwork) struct RecoveryTests {
    private static func description(_ udn: String, _ services: String...) -> [UInt8] {
        let list = services.map {
            "<service><serviceType>\($0)</serviceType><controlURL>/c</controlURL><eventSubURL>/e</eventSubURL></service>"
        }
        return Array(
            "<root><device><UDN>uuid:\(udn)</UDN><serviceList>\(list.joined())</serviceList></device></root>".utf8)
    }

    private static func reply(_ arguments: SOAPArguments) -> HTTPResponse {
        HTTPResponse(type: "text/xml", bytes: SOAP.response("Any", serviceType: "t", arguments: arguments))
    }

    @Test func aSonosRoomFollowsItsLeaderToANewAddress() async throws {
        let leader = Mutex("")
        @Sendable func speaker(_ uid: String) -> [UInt8] {
            Self.description(
                uid, AVTransport.declaration.type, ContentDirectory.declaration.type,
                SonosService.ZoneGroupTopology.declaration.type)
        }
        let answer: HTTPServer.Handler = { request in
            guard request.method == "POST" else { return HTTPResponse(type: "text/xml", bytes: speaker("DEN")) }
            let topology = """
                <ZoneGroups><ZoneGroup Coordinator="DEN">
                <ZoneGroupMember UUID="DEN" Location="\(leader.withLock { $0 })/d.xml"/>
                <ZoneGroupMember UUID="HALL" Location="http://\(request.local)/d.xml"/></ZoneGroup></ZoneGroups>
                """
            return Self.reply(["ZoneGroupState": topology])
        }
        try await serving(answer) { hall in
            let device = try DeviceDescription(parsing: speaker("HALL"), location: #require(WebAddress(hall)))
            let client = try #require(SonosClient(device))
            for _ in 0..<2 {
                try await serving(answer) { den in
                    leader.withLock { $0 = den }
                    let reached = try await client.coordinator().transport.service.endpoint.controlURL
                    #expect(reached == den + "/c")
                }
            }
        }
    }

    @Test func anOpenHomePlayerMayReuseIDsAfterAPowerCut() async throws {
        let state = Mutex((track: "before", lease: "uuid:1"))
        let events = try HTTPServer(address: .loopback, port: 0)
        let inbox = EventInbox { events.port }
        let answer: HTTPServer.Handler = { request in
            let (track, lease) = state.withLock { $0 }
            if request.method == "POST" {
                return Self.reply(["TrackList": "<TrackList><Entry><Id>1</Id><Uri>\(track)</Uri></Entry></TrackList>"])
            }
            if let callback = request.headers["CALLBACK"] {
                let body = Array("<e:propertyset><e:property><Id>1</Id></e:property></e:propertyset>".utf8)
                let url = String(callback.dropFirst().dropLast())
                _ = try await HTTPCall("NOTIFY", url, headers: ["SEQ": "0"], body: body).send()
            }
            guard request.headers["SID"] ?? lease == lease else { return HTTPResponse(412) }
            return HTTPResponse(headers: ["SID": lease, "TIMEOUT": "Second-1"])
        }
        try await serving(answer) { origin in
            let text = Self.description("OH", OpenHome.Product.declaration.type, OpenHome.Playlist.declaration.type)
            let device = try DeviceDescription(parsing: text, location: #require(WebAddress(origin)))
            let client = try #require(OpenHomeClient(device))
            try await running({
                try await race(
                    { try await events.run { try await inbox.receive($0) } }, { await client.follow(inbox: inbox) {} })
            }) {
                try await eventually("events arrive") { client.isLive }
                let first = try await client.playlist?.entries([1]).first
                #expect(first?.uri == "before")
                state.withLock { $0 = ("after", "uuid:2") }
                try await eventually("the new track shows") {
                    try await client.playlist?.entries([1]).first?.uri == "after"
                }
            }
        }
    }
}
