import HearthBase
import TestSupport
import Testing

@testable import HearthNet

struct SSDPTests {
    private static let tv = IPv4Address(bits: 0xC0A8_0105)
    private static let other = IPv4Address(bits: 0xC0A8_0106)

    private func notice(
        _ kind: SSDPMessage.Notice = .alive, host: String = "192.168.1.5", boot: String? = "1", next: String? = nil,
        udn: String = "uuid:tv"
    ) -> SSDPMessage {
        SSDPMessage(
            .notify,
            [
                "NTS": kind.rawValue, "USN": "\(udn)::upnp:rootdevice", "LOCATION": "http://\(host):80/d.xml",
                "CACHE-CONTROL": "max-age=100", "BOOTID.UPNP.ORG": boot, "NEXTBOOTID.UPNP.ORG": next,
            ])
    }

    @Test func writesASearch() {
        #expect(
            String(decoding: SSDPMessage.search(for: "ssdp:all").bytes, as: UTF8.self)
                == "M-SEARCH * HTTP/1.1\r\nHOST: 239.255.255.250:1900\r\nMAN: \"ssdp:discover\"\r\nMX: 1\r\nST: ssdp:all\r\n\r\n"
        )
    }

    @Test(arguments: ["uuid:a", "uuid:a::urn:x:device:y:1", "uuid:a:urn:x:device:y:1", "uuid:a:upnp:rootdevice"])
    func readsSloppyReplies(usn: String) throws {
        let message = try #require(SSDPMessage("http/1.0 200\nusn:\(usn)\ncache-control: no-cache, Max-Age = 60".utf8))
        #expect(message.udn == "uuid:a")
        #expect(message.maxAge == 60)
    }

    @Test(.samples) func readsRealReplies() throws {
        let sonos = try #require(SSDPMessage(Samples.bytes("upnp/ssdp-sonos-reply.txt")))
        #expect((sonos.maxAge, sonos.udn, sonos.bootID) == (1800, "uuid:RINCON_02000000000101400", 61))
        let harmony = try #require(SSDPMessage(Samples.bytes("upnp/ssdp-harmony-reply.txt")))
        #expect(
            (harmony.maxAge, harmony.target, harmony.bootID) == (
                1800, "urn:myharmony-com:device:harmony:1", 1_619_366_886
            ))
    }

    @Test func tellsRestartsFromRepeats() {
        var presence = SSDPPresence()
        let story: [(SSDPMessage, IPv4Address, second: Int, SSDPSighting.Change?)] = [
            (notice(), Self.tv, 0, .appeared),
            (notice(), Self.tv, 1, nil),
            (notice(boot: nil), Self.tv, 5, .repeated),
            (notice(boot: "2"), Self.tv, 6, .restarted),
            (notice(.update, boot: "2", next: "3"), Self.tv, 10, .repeated),
            (notice(boot: "3"), Self.tv, 15, .repeated),
            (notice(.byebye), Self.other, 16, nil),
            (notice(host: "192.168.1.6", boot: "3"), Self.other, 17, .restarted),
            (notice(.byebye), Self.other, 18, .gone),
            (notice(.byebye), Self.other, 18, nil),
        ]
        for (message, source, second, expected) in story {
            #expect(
                presence.heard(message, from: source, on: 1, at: .seconds(second))?.change == expected, "at \(second)")
        }
    }

    @Test(arguments: ["192.168.1.6", "127.0.0.1", "example.org", "192.168.1.5@192.168.1.6", "192.168.1.50"])
    func ignoresALocationOnAnotherHost(host: String) {
        var presence = SSDPPresence()
        #expect(presence.heard(notice(host: host), from: Self.tv, on: 1, at: .zero) == nil)
    }

    @Test func forgetsWhatExpiresOrLosesItsInterface() {
        var presence = SSDPPresence()
        _ = presence.heard(notice(), from: Self.tv, on: 1, at: .zero)
        _ = presence.heard(notice(host: "192.168.1.6"), from: Self.other, on: 2, at: .zero)
        #expect(presence.expire(at: .seconds(99), links: [1, 2]).isEmpty)
        #expect(presence.expire(at: .seconds(99), links: [2]).map(\.address) == [Self.other])
        #expect(presence.expire(at: .seconds(100), links: [2]).map(\.change) == [.gone])
    }

    @Test func holdsABoundedNumberOfDevices() {
        var presence = SSDPPresence()
        let seen = (0..<5_000).compactMap { presence.heard(notice(udn: "uuid:\($0)"), from: Self.tv, on: 1, at: .zero) }
        #expect(seen.count == Limits.devices * 4)
    }

    @Test func damagedMessagesNeverPointElsewhere() {
        var presence = SSDPPresence()
        for message in mutations(of: notice().bytes).compactMap({ SSDPMessage($0) }) {
            guard let sighting = presence.heard(message, from: Self.tv, on: 1, at: .zero) else { continue }
            #expect(WebAddress(sighting.location)?.address == Self.tv)
        }
    }
}
