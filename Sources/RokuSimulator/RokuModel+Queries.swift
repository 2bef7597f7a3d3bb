import HearthNet
import RokuKit

/// The documents that a Roku answers with, oddities included.
extension RokuModel {
    static let wifiMAC = "02:48:43:00:00:01"
    static let ethernetMAC = "02:48:43:00:00:02"

    var playerState: String { playback.map { $0.isBuffering ? "buffer" : $0.isPlaying ? "play" : "pause" } ?? "close" }

    var fieldState: [String: String] {
        guard let field else { return ["textedit-id": "none"] }
        let end = String(field.text.unicodeScalars.count)
        return [
            "textedit-id": field.id, "text": field.text, "textedit-type": "full", "masked": "false",
            "max-length": String(Field.maximumLength), "selection-start": end, "selection-end": end,
        ]
    }

    static func time(_ duration: Duration?) -> String? { duration.map { "\(Int($0 / .milliseconds(1))) ms" } }

    func answer(_ query: ECPRequest.Query) -> ECPReply {
        switch query {
        case .deviceInfo: return document("device-info", content: writeDeviceInfo)
        case .apps: return document("apps") { xml in for app in apps { Self.write(app, to: &xml) } }
        case .activeApp: return document("active-app", content: writeActiveApp)
        case .mediaPlayer:
            return document("player", ["error": String(problem != nil), "state": playerState], content: writePlayer)
        case .audioDevice: return document("audio-device", content: writeAudioDevice)
        case .channels: return isTV ? document("tv-channels", content: writeChannels) : ECPReply(status: 404)
        case .activeChannel: return isTV ? document("tv-channel", content: writeActiveChannel) : ECPReply(status: 404)
        case .textField:
            // Strings always encode.
            let state = (try? ECP2Message(fieldState).encoded()) ?? "{}"
            return ECPReply(contentType: "application/json", body: Array(#"{"textedit-state":\#(state)}"#.utf8))
        }
    }

    func icon(of id: String?) -> ECPReply {
        apps.first { $0.id == id }.flatMap { RokuIcons.icon(of: $0) } ?? ECPReply(status: 404)
    }

    /// The UPnP description at `/`, which is served in every mode.
    var deviceDescription: ECPReply {
        document("root", ["xmlns": "urn:schemas-upnp-org:device-1-0"]) { xml in
            xml.element("device") { xml in
                xml.elements([
                    "deviceType": "urn:roku-com:device:player:1-0", "friendlyName": name, "manufacturer": "Hearthcast",
                    "modelName": "Simulated Roku", "serialNumber": serial, "UDN": "uuid:" + serial,
                ])
            }
        }
    }

    private func document(
        _ root: String, _ attributes: XMLWriter.Attributes = [:], content: (inout XMLWriter) -> Void
    ) -> ECPReply {
        var xml = XMLWriter()
        xml.element(root, attributes, content: content)
        return ECPReply(contentType: #"text/xml; charset="utf-8""#, body: xml.bytes)
    }

    private func writeDeviceInfo(to xml: inout XMLWriter) {
        xml.elements([
            "udn": serial, "serial-number": serial, "vendor-name": "Hearthcast",
            "ui-resolution": is4K ? "2160p" : "720p", "model-name": "Simulated Roku",
            "model-number": "SIM1", "is-tv": String(isTV), "is-stick": String(!isTV), "supports-ethernet": "true",
            "wifi-mac": Self.wifiMAC, "ethernet-mac": Self.ethernetMAC, "network-type": "wifi",
            "user-device-name": name, "software-version": version, "software-build": "1",
            "ecp-setting-mode": mode.rawValue, "power-mode": power == .on ? "PowerOn" : "Ready",
            "supports-find-remote": String(isTV), "supports-private-listening": String(supportsListening),
            "supports-ecs-textedit": String(offersECP2), "supports-wake-on-wlan": "true", "has-play-on-roku": "true",
        ])
    }

    private static func write(_ app: RokuApp, to xml: inout XMLWriter) {
        xml.element("app", ["id": app.id, "type": app.isInput ? "tvin" : "appl", "version": "1.0.0"], text: app.name)
    }

    private func writeActiveApp(to xml: inout XMLWriter) {
        guard let activeApp else {
            return xml.element(
                "app", ["id": "562859", "type": "appl", "ui-location": "home"], text: "Roku Dynamic Menu")
        }
        Self.write(apps.first { $0.id == activeApp } ?? RokuApp(id: activeApp, name: "Play on Roku"), to: &xml)
    }

    private func writePlayer(to xml: inout XMLWriter) {
        guard let playback else { return }
        xml.empty("plugin", ["id": activeApp])
        xml.elements([
            "position": Self.time(playback.position), "duration": Self.time(playback.duration), "is_live": "false",
        ])
    }

    private func writeAudioDevice(to xml: inout XMLWriter) {
        xml.element("capabilities") {
            $0.element("all-destinations", text: supportsListening ? "datagram,speakers" : "speakers")
        }
        xml.element("global") {
            $0.elements([
                "muted": String(isMuted), "volume": String(isTV ? volume : 100),
                "destination-list": audioDestination == nil ? "speakers" : "datagram",
            ])
        }
        xml.element("rtp-info") {
            $0.elements([
                "rtp-address": audioDestination ?? "", "rtcp-port": String(controlPort),
                "current-buffer-delay-us": String(videoDelay),
            ])
        }
    }

    private func writeChannels(to xml: inout XMLWriter) {
        for channel in RokuCatalog.channels {
            xml.element("channel") {
                $0.elements([
                    "number": channel.number, "name": channel.name, "type": "air-digital", "user-hidden": "false",
                ])
            }
        }
    }

    private func writeActiveChannel(to xml: inout XMLWriter) {
        guard let tuned = RokuCatalog.channels.first(where: { $0.number == channel }) else {
            return xml.empty("channel")
        }
        xml.element("channel") {
            $0.elements([
                "number": tuned.number, "name": tuned.name, "type": "air-digital", "signal-strength": tuned.signal,
                "program-title": tuned.program,
            ])
        }
    }
}

extension XMLWriter {
    fileprivate mutating func elements(_ texts: KeyValuePairs<String, String?>) {
        for (name, text) in texts { element(name, text: text) }
    }
}
