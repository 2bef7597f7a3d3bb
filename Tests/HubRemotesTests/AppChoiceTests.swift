import HubCore
import MediaModel
import Testing

@testable import HubRemotes

@Suite struct AppChoiceTests {
    private static let apps = [
        ("tvinput.hdmi1", "HDMI 1"), ("tvinput.hdmi2", "Roku"), ("151908", "The Roku Channel"), ("7", "Canal+ Séries"),
        ("8", "discovery"), ("9", "discovery+"), ("10", "哔哩哔哩"),
    ].map { RemoteApp(id: $0, name: $1, isInput: $0.hasPrefix("tvinput.")) }

    @Test(arguments: [
        ("151908", "151908"), ("roku", "tvinput.hdmi2"), ("hdmi 2", "tvinput.hdmi2"), ("HDMI1", "tvinput.hdmi1"),
        ("series", "7"), ("discovery", "8"), ("Discovery+", "9"), ("哔哩", "10"), ("disc", nil), ("+", nil), ("", nil),
    ])
    func choosesAnApp(name: String, id: String?) {
        #expect((try? Self.apps.app(named: name))?.id == id)
    }
}
