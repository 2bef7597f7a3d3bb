import Foundation
import PackagePlugin

/// Puts the files of `Web/` inside the executable, so that it needs nothing beside it.
///
/// SwiftPM's own `.embedInCode` writes array literals, which take minutes to compile; string literals take no time.
@main
struct EmbedWeb: BuildToolPlugin {
    func createBuildCommands(context: PluginContext, target: any Target) throws -> [Command] {
        let web = context.package.directoryURL.appending(path: "Web")
        let script = context.package.directoryURL.appending(path: "scripts/embed-web")
        let output = context.pluginWorkDirectoryURL.appending(path: "EmbeddedWeb.swift")
        let files = try FileManager.default.subpathsOfDirectory(atPath: web.path).map { web.appending(path: $0) }
        return [
            .buildCommand(
                displayName: "Embedding the web app", executable: URL(filePath: "/bin/sh"),
                arguments: [script.path, web.path, output.path], inputFiles: files + [script], outputFiles: [output])
        ]
    }
}
