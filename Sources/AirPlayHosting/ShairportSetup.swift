import AirPlayKit
import FoundationEssentials
import Glibc
import HearthBase
import HearthNet

/// What one shairport-sync is told, and the files through which it is told.
struct ShairportSetup: Sendable {
    static let program = "shairport-sync"
    static let busProgram = "dbus-daemon"

    let saved: SavedReceiver
    let ports: PortSlots.Slot
    /// Its own, and made anew each time.
    let folder: String

    var configurationPath: String { folder + "/shairport-sync.conf" }
    var busConfigurationPath: String { folder + "/bus.conf" }
    private var pipePath: String { folder + "/metadata" }

    /// Nil if both programs are there. Each comes in a Debian package of its own name.
    static var lack: Failure? {
        let missing = [program, busProgram].filter { !ChildProcess.isInstalled($0) }
        guard !missing.isEmpty else { return nil }
        return Failure(
            .unsupported, "AirPlay needs \(missing.joined(separator: " and ")).",
            hint: "Run `sudo apt install \(missing.joined(separator: " "))`.")
    }

    /// The sound leaves it a second before it is due. That is a second less for the room to lag, and the rest of the
    /// sender's two is left for lost packets. Version 4 would start at a lower volume than version 3.
    var configuration: String {
        """
        general = {
          name = \(Self.quoted(saved.identity));
          \(saved.password.map { "password = \(Self.quoted($0));" } ?? "")
          port = \(ports.control);
          udp_port_base = \(ports.firstForSound);
          udp_port_range = \(PortSlots.Slot.portsForSound);
          output_backend = "stdout";
          ignore_volume_control = "yes";
          default_airplay_volume = -18.0;
          audio_backend_buffer_desired_length_in_seconds = 1.0;
        };
        diagnostics = { log_output_to = "stderr"; };
        sessioncontrol = { allow_session_interruption = "yes"; session_timeout = 20; };
        metadata = {
          enabled = "yes";
          include_cover_art = "yes";
          cover_art_cache_directory = "";
          pipe_name = \(Self.quoted(pipePath));
        };

        """
    }

    /// shairport-sync does not start without a system bus. On this one, which only its user can reach, it finds no Avahi.
    private static var busConfiguration: String {
        """
        <busconfig>
          <listen>unix:abstract=hearthcast-\([UInt8].random(count: 16).hex)</listen>
          <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
        </busconfig>
        """
    }

    /// What phones are told of it.
    func service(named room: String, id: [UInt8]) -> MDNSService {
        let text = [
            "txtvers": "1", "am": "ShairportSync", "fv": "76400.10", "vs": "105.1", "vn": "65537", "sf": "0x4",
            "tp": "TCP,UDP", "md": "0,1,2", "ss": "16", "sr": "44100", "ch": "2", "cn": "0,1", "et": "0,1", "ek": "1",
            "da": "true", "sv": "false", "pw": String(saved.password != nil), AirPlay.hubRoomKey: "room",
        ]
        return MDNSService(
            name: "\(id.hex.uppercased())@\(room)", type: AirPlay.soundService, port: ports.control, text: text)
    }

    /// Writes the files, and returns the metadata pipe.
    func prepare() async throws -> Descriptor {
        try await Disk.holding(folder).run {
            removeFiles()
            try FileManager.default.createDirectory(atPath: folder.parentFolder, withIntermediateDirectories: true)
            // The configuration may hold a password.
            guard mkdir(folder, 0o700) == 0 else { throw Failure(errno: errno, doing: "make \(folder)") }
            try Data(configuration.utf8).write(to: URL(filePath: configurationPath))
            try Data(Self.busConfiguration.utf8).write(to: URL(filePath: busConfigurationPath))
            // Being open for writing too, it never reports an end.
            let pipe = mkfifo(pipePath, 0o600) == 0 ? open(pipePath, O_RDWR | O_CLOEXEC) : -1
            guard pipe >= 0 else { throw Failure(errno: errno, doing: "make a pipe in \(folder)") }
            return Descriptor(taking: pipe)
        }
    }

    func cleanUp() async throws { try await Disk.holding(folder).run(removeFiles) }

    @Sendable private func removeFiles() {
        for path in [configurationPath, busConfigurationPath, pipePath] { unlink(path) }
        rmdir(folder)
    }

    /// Every byte is escaped, so that none can end the string.
    private static func quoted(_ text: String) -> String { "\"" + text.utf8.map { "\\x" + [$0].hex }.joined() + "\"" }
}
