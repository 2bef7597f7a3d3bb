import TestSupport
import UPnPKit

/// A suite that reads messages captured from real devices.
protocol MessageSamples {}

extension MessageSamples {
    static var speaker: String { "http://192.168.77.20:1400/xml/device_description.xml" }

    func text(_ name: String) throws -> String {
        String(decoding: try Samples.bytes("upnp/\(name).xml"), as: UTF8.self)
    }
}
