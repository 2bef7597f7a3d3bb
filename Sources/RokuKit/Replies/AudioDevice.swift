import HearthNet

/// A device's volume, and where its sound can go.
package struct AudioDevice: Equatable, Sendable {
    private static let usualControlPort: UInt16 = 5150

    /// From 0 to 100. A stick reports 100, which is not the level of the TV that it is plugged into.
    package let volume: Int?
    package let isMuted: Bool?
    /// Whether it can send its sound over the network in the form that this kit receives.
    package let canStream: Bool
    /// Where the RTCP packets of private listening go.
    package let controlPort: UInt16

    package init(parsing body: [UInt8]) throws {
        let device = try XMLElement.reply(body, root: "audio-device")
        volume = Self.level(device.child("global")?.text(of: "volume"))
        isMuted = device.child("global")?.flag("muted")
        canStream = device.child("capabilities")?.list("all-destinations").contains("datagram") ?? false
        let port = device.child("rtp-info")?.text(of: "rtcp-port").flatMap { UInt16($0) }
        controlPort = port.flatMap { $0 > 0 ? $0 : nil } ?? Self.usualControlPort
    }

    static func level(_ text: String?) -> Int? {
        text.flatMap { Int($0) }.flatMap { (0...100).contains($0) ? $0 : nil }
    }
}
