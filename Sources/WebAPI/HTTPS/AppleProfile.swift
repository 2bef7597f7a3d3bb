import HearthBase
import HearthNet

/// A configuration profile that installs one root certificate on an iPhone, an iPad or a Mac, and does nothing else.
enum AppleProfile {
    static let mimeType = "application/x-apple-aspen-config"

    static func bytes(installing certificate: Certificate, ofHub name: String) -> [UInt8] {
        let digest = Digest.sha256(certificate.der)
        let identifier = "local.hearthcast.\(digest.prefix(8).hex)"
        var xml = XMLWriter()
        xml.element("plist", ["version": "1.0"]) { xml in
            xml.element("dict") { xml in
                describe("Configuration", id: identifier, uuid: digest.prefix(16), name: name, in: &xml)
                xml.element("key", text: "PayloadDescription")
                xml.element(
                    "string",
                    text:
                        "Lets this device trust the hub's secure page. It is valid for addresses in a home and no other site."
                )
                xml.element("key", text: "PayloadContent")
                xml.element("array") { xml in
                    xml.element("dict") { xml in
                        describe(
                            "com.apple.security.root", id: identifier + ".root", uuid: digest.suffix(16), name: name,
                            in: &xml)
                        xml.element("key", text: "PayloadContent")
                        xml.element("data", text: certificate.der.base64)
                    }
                }
            }
        }
        return xml.finish()
    }

    /// The ids follow from the certificate, so that installing it again replaces the profile.
    private static func describe(
        _ type: String, id: String, uuid: ArraySlice<UInt8>, name: String, in xml: inout XMLWriter
    ) {
        let bytes = Array(uuid)
        let uuid = [0..<4, 4..<6, 6..<8, 8..<10, 10..<16].map { bytes[$0].hex.uppercased() }.joined(separator: "-")
        let members = [
            ("PayloadType", type), ("PayloadIdentifier", id), ("PayloadUUID", uuid), ("PayloadDisplayName", name),
        ]
        for (key, value) in members {
            xml.element("key", text: key)
            xml.element("string", text: value)
        }
        xml.element("key", text: "PayloadVersion")
        xml.element("integer", text: "1")
    }
}
