import HearthNet
import TestSupport
import Testing
import UPnPKit

@Suite(.samples) struct DescriptionSampleTests {
    private func device(_ name: String) throws -> DeviceDescription {
        let location = try #require(WebAddress("http://192.168.77.20:1234/dir/description.xml"))
        return try DeviceDescription(parsing: Samples.bytes("upnp/device-\(name).xml"), location: location)
    }

    @Test(arguments: [
        ("sonos-playbar", "TV", ":1234/MediaRenderer/AVTransport/Control"),
        ("samsung-h6400", "[TV]Samsung LED55", ":1234/smp_23_"),
        ("sony-bravia", "BRAVIA KDL-32W706B", ":1234/upnp/control/AVTransport"),
        ("lg-home-theatre", "LG HT DMR-6945", ":1234/upnp/control/AVTransport1"),
        ("yamaha-rxv481", nil, ":1234/AVTransport/ctrl"),
        ("eyecon", nil, ":8888/AVTransport/control"),
    ])
    func renderers(file: String, name: String?, control: String) throws {
        let device = try device(file)
        if let name { #expect(device.name == name) }
        #expect(device.service(AVTransport.self)?.controlURL == "http://192.168.77.20" + control)
    }

    @Test(arguments: [
        ("ushare", ":49152/web/cds_control"), ("ps3-media-server", ":5001/upnp/control/content_directory"),
    ])
    func servers(file: String, control: String) throws {
        #expect(try device(file).service(ContentDirectory.self)?.controlURL == "http://192.168.77.20" + control)
    }

    @Test(arguments: [
        ("sony-bravia", 6), ("yamaha-rxv481", 3), ("lg-home-theatre", 3), ("readydlna", 3), ("eyecon", 3),
    ])
    func serviceCounts(file: String, count: Int) throws {
        #expect(try device(file).services.count == count)
    }

    @Test func oddities() throws {
        #expect(try device("readydlna").name == "R&N:DGND3700")
        #expect(try device("ushare").name == "uShare: 1")
        #expect(try device("sonos-playbar").device(offering: AVTransport.self)?.udn.hasSuffix("_MR") == true)
        #expect(SonosClient(try device("sonos-playbar")) != nil)
        #expect(try device("samsung-h6400").service(AVTransport.self)?.eventURL?.hasSuffix("/smp_24_") == true)
        let evented = try device("sony-bravia").services.filter { $0.eventURL != nil }.map(\.type.name)
        #expect(evented.sorted() == ["AVTransport", "ConnectionManager", "RenderingControl"])
        let dock = try #require(try device("escient").device(offering: AVTransport.self))
        #expect(dock.udn == "uuid:iPod Dock_1")
        #expect(dock.service(AVTransport.self)?.controlURL.hasSuffix("/MediaRenderer_AVTransport/control") == true)
    }

    @Test func openHomePlayersOfAnyVersion() throws {
        let linn = try #require(OpenHomeClient(try device("linn-ds")))
        #expect(linn.playlist != nil && linn.volume != nil && !linn.offers(AVTransport.self))
        #expect(try device("openhome-softplayer").udn == "uuid:softplayer.local")
        let soft = try #require(OpenHomeClient(try device("openhome-softplayer")))
        #expect(soft.playlist != nil && soft.offers(OpenHome.Radio.self) && !soft.offers(OpenHome.Transport.self))
    }

    @Test func serviceDescriptions() throws {
        let transport = try ServiceDescription(parsing: Samples.bytes("upnp/scpd-samsung-avtransport.xml"))
        #expect(transport.actions.count == 19)
        #expect(transport.action(named: "SetNextAVTransportURI") != nil)
        #expect(transport.variable(named: "A_ARG_TYPE_SeekMode")?.allowedValues.contains("REL_TIME") == true)
        #expect(transport.variables.filter(\.isEvented).map(\.name) == ["LastChange"])
        let rendering = try ServiceDescription(parsing: Samples.bytes("upnp/scpd-samsung-renderingcontrol.xml"))
        let volume = try #require(rendering.variable(named: "Volume"))
        #expect((rendering.actions.count, volume.type, volume.minimum, volume.maximum) == (16, "ui2", 0, 100))
    }
}
