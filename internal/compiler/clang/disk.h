// The real file system, with a record of what a build depended on.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace brood {

struct Lookup {
    std::string path, absolutePath;
    std::optional<llvm::vfs::Status> status;
    std::optional<std::string> contents;
};

class RecordingDisk : public llvm::vfs::ProxyFileSystem {
public:
    explicit RecordingDisk(std::vector<Lookup> &lookups);

    bool exists(const llvm::Twine &path) override { return static_cast<bool>(status(path)); }
    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;

private:
    std::vector<Lookup> &lookups;
    std::map<std::string, size_t> indices; // of lookups, by path
};

} // namespace brood
