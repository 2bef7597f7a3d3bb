import HubLocal
import UPnPKit

extension Renderer {
    /// The player as two root devices. OpenHome apps are confused by one that is both.
    ///
    /// - Parameter seed: What tells this hub from any other, and stays the same across restarts.
    func devices(named name: String, seed: String) async -> [HostedDevice] {
        var transport = await AVTransportService().service(on: self, lastChange: .transport)
        // Simple controllers leave the metadata out altogether.
        transport.mend = { _, arguments in
            for name in ["CurrentURIMetaData", "NextURIMetaData"] where arguments[name] == nil {
                arguments.append(name, "")
            }
        }
        let renderer = HostedDevice(
            path: "/renderer.xml", type: "urn:schemas-upnp-org:device:MediaRenderer:1",
            udn: HostedDevice.udn(from: "renderer " + seed), name: name, dlnaClass: "DMR-1.50",
            services: await [
                transport, RenderingControlService().service(on: self, lastChange: .renderingControl),
                ConnectionManagerService().service(on: self),
            ])
        let source = HostedDevice(
            path: "/openhome.xml", type: "urn:av-openhome-org:device:Source:1",
            udn: HostedDevice.udn(from: "openhome " + seed), name: name,
            services: await [
                ProductService(room: name).service(on: self), PlaylistService().service(on: self),
                InfoService().service(on: self), TimeService().service(on: self), VolumeService().service(on: self),
                RadioService().service(on: self), TransportService().service(on: self),
            ])
        return [renderer, source]
    }
}
