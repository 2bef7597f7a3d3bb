import Foundation
import PackagePlugin

/// Fails the build of a module that imports another of the package's without declaring it.
///
/// SwiftPM's own check lets through whatever a declared module depends on, so a front end could import a kit.
@main
struct CheckImports: BuildToolPlugin {
    func createBuildCommands(context: PluginContext, target: any Target) throws -> [Command] {
        let declared = target.dependencies.compactMap { if case .target(let other) = $0 { other.name } else { nil } }
        let undeclared = context.package.targets.map(\.name).filter { !declared.contains($0) }
        let sources = target.sourceModule?.sourceFiles(withSuffix: "swift").map(\.url) ?? []
        let script = context.package.directoryURL.appending(path: "scripts/check-imports")
        let stamp = context.pluginWorkDirectoryURL.appending(path: "ImportsChecked.swift")
        return [
            .buildCommand(
                displayName: "Checking the imports of \(target.name)", executable: URL(filePath: "/bin/sh"),
                arguments: [script.path, stamp.path, undeclared.joined(separator: "|")] + sources.map(\.path),
                inputFiles: sources + [script], outputFiles: [stamp])
        ]
    }
}
