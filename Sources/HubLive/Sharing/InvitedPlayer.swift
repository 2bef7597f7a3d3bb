import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// One way in which a player can fetch a shared screen.
package struct ScreenForm: Codable, Equatable, Sendable {
    static let transportStream = "video/mpeg"

    let url: String
    let mimeType: String

    /// How far behind the screen a player runs, as it completes "Expect a delay of…".
    var delay: String {
        switch mimeType {
        case MIMEType.sdp: "about a tenth of a second"
        case MIMEType.hls: "4 to 8 seconds"
        default: "up to a few seconds"
        }
    }
}

/// A player that a screen is to be shown on, and the addresses that are its alone.
final class InvitedPlayer: Sendable {
    let key: GuestList.Key
    /// Anyone in the home can ask a TV for the address that it plays, which must not give this one away.
    let whepSecret = [UInt8].random(count: 16).hex
    /// Set while it fetches HLS.
    let playlist = Mutex<LivePlaylist?>(nil)
    /// Where it fetches from. For a player on this machine that is loopback, at which no browser can point the hub's
    /// relay or converter.
    let fetcher: IPv4Address
    private let origin: String

    init(at address: IPv4Address, pagePort: UInt16, network: Network) throws {
        key = GuestList.Key(address: address, secret: [UInt8].random(count: 12).hex)
        fetcher = network.owns(address) ? .loopback : address
        origin = "http://\(try fetcher.localAddress()):\(pagePort)"
    }

    /// The one with the least delay comes first.
    var forms: [ScreenForm] {
        [
            ScreenForm(url: "\(origin)/live/\(whepSecret).whep", mimeType: MIMEType.sdp),
            ScreenForm(url: "\(origin)/live/\(key.secret).ts", mimeType: ScreenForm.transportStream),
            ScreenForm(url: "\(origin)/live/\(key.secret).m3u8", mimeType: MIMEType.hls),
        ]
    }
}
