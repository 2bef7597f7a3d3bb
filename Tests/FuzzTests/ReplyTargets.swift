import HearthBase
import MediaModel
import TestSupport

@testable import HearthNet
@testable import HubControl
@testable import MediaEngine
@testable import UPnPKit

/// What servers, stations and subscribers send over HTTP.
extension FuzzTarget {
    static let httpReplies = FuzzTarget(
        "http-replies",
        seeds: [
            "HTTP/1.1 206 Partial Content\r\nContent-Type: audio/L16; rate=44100\r\nContent-Length: 10\r\nContent-Range: bytes 5-14/9223372036854775807\r\nAccept-Ranges: bytes\r\ncontentFeatures.dlna.org: DLNA.ORG_PN=MP3;DLNA.ORG_OP=01;DLNA.ORG_CI=1;DLNA.ORG_FLAGS=01700000\r\n\r\n",
            "HTTP/1.1 101 Switching Protocols\r\nSec-WebSocket-Accept: \(WebSocket.acceptKey(for: "key"))\r\n\r\n",
            "SUBSCRIBE /e HTTP/1.1\r\nCALLBACK: <http://10.0.0.2:80/a><http://10.0.0.2/b>\r\nNT: upnp:event\r\nTIMEOUT: Second-300\r\n\r\n",
        ].map { Array($0.utf8) } + [[UInt8](hex: "0102 6869 8900 8002 c3a9 827e 0002 0102 8802 03e8")]
    ) { bytes in
        _ = WebSocket.isAcceptance(bytes, of: "key")
        for role in [WebSocketFramer.Role.client, .server] {
            let framer = try WebSocketFramer(role: role, limit: 1024)
            for piece in bytes.halves { _ = (framer.receive(piece), framer.takeOutput()) }
        }

        let lines = bytes.split(separator: 0x0A).map { String(decoding: $0, as: UTF8.self) }
        var head = ReplyHead()
        for line in bytes.split(separator: 0x0A) { _ = try head.take(line: Array(line)) }
        let headers = head.headers
        let breaksALine = headers.fields.contains { $0.value.utf8.contains { $0 == 0x0A || $0 == 0x0D } }
        precondition(!breaksALine, "a value could start another field")
        let status = lines.first?.split(separator: " ").dropFirst().first.flatMap { Int($0) } ?? 0
        let reply = HTTPReply(status: status, headers: headers, url: "http://10.0.0.2/a")
        let resource = WebResource(url: reply.url, length: reply.totalLength, headers: reply.headers)
        _ = (reply.totalLength.map { $0 * 1000 }, headers.contentLength.map { $0 * 1000 })
        _ = (reply.isSuccess, resource.canSeek, resource.honoursRanges, resource.isBroadcast)
        _ = headers.contentType.map { (MIMEType.canonical($0), MediaKind(mimeType: $0)) }
        _ = headers["contentFeatures.dlna.org"].map { DLNAFeatures(parsing: $0).description }

        guard let own = IPv4Address("10.0.0.1"), let peer = IPv4Address("10.0.0.2"), let mask = IPv4Address("255.0.0.0")
        else { return }
        _ = try? SubscriptionRequest(
            HTTPRequest("SUBSCRIBE", "/e", headers: headers, remote: Endpoint(peer, port: 1)),
            on: NetworkInterface(name: "lan", index: 1, address: own, netmask: mask))
    }

    static let icy = FuzzTarget(
        "icy", texts: "StreamTitle='Guns N' Roses - Don't Cry';StreamUrl='';\0\0",
        "TYPE=SNG|TITLE Café|ARTIST A|ALBUM B", "StreamTitle='title=\"T\",artist=\"A\"';", "ZPSTR_BUFFERING"
    ) { bytes, text in
        var track = Track(url: "http://10.0.0.2/a", title: "Station")
        if let title = IcyTitle.title(in: bytes) { track.show(title) }
        track.show(StreamTitle(parsing: text))
        precondition((try? XMLElement.parse(track.metadata, repairing: false)) != nil, "what we write is ill-formed")
    }
}

extension [UInt8] {
    /// For a parser that takes its input as it comes.
    var halves: [[UInt8]] { [Array(prefix(count / 2)), Array(dropFirst(count / 2))] }
}
