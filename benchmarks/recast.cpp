// A tiled Recast mesh and Detour queries on it, for recast.py to call. Metres, Y up.

#include <algorithm>
#include <cmath>
#include <ctime>
#include <memory>
#include <vector>

#include <DetourCommon.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

struct Options {
    float radius, height, step, slope;  // m, and degrees
    float cell;                         // m
    int tile;                           // cells across
    int monotone;                       // regions by the monotone method, or else by watershed
};

namespace {

const float CELL_HEIGHT = 0.05f;
const int MOST_NODES = 65535;  // Detour's limit
const int REFERENCE_BITS = 22;  // that tiles and their polygons share

template <class T> using Owned = std::unique_ptr<T, void (*)(T*)>;

struct Tile {
    unsigned char* data = nullptr;
    int size = 0, polygons = 0;
};

// What the body does not decide is as in Recast's own demo, but small regions are kept.
rcConfig configured(const Options& options, const float* vertices, int vertexCount) {
    rcConfig config{};
    config.cs = options.cell;
    config.ch = CELL_HEIGHT;
    config.walkableSlopeAngle = options.slope;
    config.walkableHeight = std::lround(options.height / config.ch);
    config.walkableClimb = std::lround(options.step / config.ch);
    config.walkableRadius = std::ceil(options.radius / config.cs);
    config.maxEdgeLen = 12 / config.cs;
    config.maxSimplificationError = 1.3f;
    config.minRegionArea = 0;
    config.mergeRegionArea = 400;
    config.maxVertsPerPoly = DT_VERTS_PER_POLYGON;
    config.detailSampleDist = 6 * 0.3f;
    config.detailSampleMaxError = 0.2f;
    config.tileSize = options.tile;
    config.borderSize = config.walkableRadius + 3;
    config.width = config.height = config.tileSize + 2 * config.borderSize;
    rcCalcBounds(vertices, vertexCount, config.bmin, config.bmax);
    config.bmax[1] += options.height;
    return config;
}

// For each tile, the corners of the triangles whose boxes reach it or its border.
std::vector<std::vector<int>> binned(const rcConfig& config, const int* across, const float* vertices,
                                     const int* triangles, int triangleCount) {
    std::vector<std::vector<int>> bins(across[0] * across[1]);
    const float side = config.tileSize * config.cs, border = config.borderSize * config.cs;
    for (const int* corners = triangles; corners < triangles + 3 * triangleCount; corners += 3) {
        int first[2], last[2];
        for (int k = 0; k < 2; k++) {
            auto along = [&](int corner) { return vertices[3 * corners[corner] + 2 * k] - config.bmin[2 * k]; };
            const auto range = std::minmax({along(0), along(1), along(2)});
            first[k] = std::max(0, int((range.first - border) / side));
            last[k] = std::min(across[k] - 1, int((range.second + border) / side));
        }
        for (int row = first[1]; row <= last[1]; row++)
            for (int column = first[0]; column <= last[0]; column++) {
                auto& bin = bins[row * across[0] + column];
                bin.insert(bin.end(), corners, corners + 3);
            }
    }
    return bins;
}

bool voxelize(rcContext* context, const rcConfig& config, const float* vertices, int vertexCount,
              const std::vector<int>& corners, rcCompactHeightfield& open) {
    Owned<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
    const int count = corners.size() / 3;
    std::vector<unsigned char> areas(count);
    if (!rcCreateHeightfield(context, *solid, config.width, config.height, config.bmin, config.bmax, config.cs, config.ch))
        return false;
    rcMarkWalkableTriangles(context, config.walkableSlopeAngle, vertices, vertexCount, corners.data(), count, areas.data());
    rcRasterizeTriangles(context, vertices, vertexCount, corners.data(), areas.data(), count, *solid, config.walkableClimb);
    rcFilterLowHangingWalkableObstacles(context, config.walkableClimb, *solid);
    rcFilterLedgeSpans(context, config.walkableHeight, config.walkableClimb, *solid);
    rcFilterWalkableLowHeightSpans(context, config.walkableHeight, *solid);
    return rcBuildCompactHeightfield(context, config.walkableHeight, config.walkableClimb, *solid, open) &&
           rcErodeWalkableArea(context, config.walkableRadius, open);
}

bool partition(rcContext* context, const rcConfig& config, bool monotone, rcCompactHeightfield& open) {
    if (monotone)
        return rcBuildRegionsMonotone(context, open, config.borderSize, config.minRegionArea, config.mergeRegionArea);
    return rcBuildDistanceField(context, open) &&
           rcBuildRegions(context, open, config.borderSize, config.minRegionArea, config.mergeRegionArea);
}

bool pack(const Options& options, rcPolyMesh& mesh, const rcPolyMeshDetail& detail, int column, int row, Tile& tile) {
    std::fill_n(mesh.flags, mesh.npolys, 1);
    dtNavMeshCreateParams source{};
    source.verts = mesh.verts, source.vertCount = mesh.nverts;
    source.polys = mesh.polys, source.polyCount = tile.polygons = mesh.npolys, source.nvp = mesh.nvp;
    source.polyAreas = mesh.areas, source.polyFlags = mesh.flags;
    source.detailMeshes = detail.meshes;
    source.detailVerts = detail.verts, source.detailVertsCount = detail.nverts;
    source.detailTris = detail.tris, source.detailTriCount = detail.ntris;
    source.walkableRadius = options.radius, source.walkableHeight = options.height, source.walkableClimb = options.step;
    source.tileX = column, source.tileY = row;
    source.cs = mesh.cs, source.ch = mesh.ch;
    source.buildBvTree = true;
    rcVcopy(source.bmin, mesh.bmin);
    rcVcopy(source.bmax, mesh.bmax);
    return dtCreateNavMeshData(&source, &tile.data, &tile.size);
}

bool buildTile(const Options& options, rcConfig config, const float* vertices, int vertexCount,
               const std::vector<int>& corners, int column, int row, Tile& tile) {
    config.bmin[0] += (column * config.tileSize - config.borderSize) * config.cs;
    config.bmin[2] += (row * config.tileSize - config.borderSize) * config.cs;
    config.bmax[0] = config.bmin[0] + config.width * config.cs;
    config.bmax[2] = config.bmin[2] + config.height * config.cs;
    rcContext context(false);
    Owned<rcCompactHeightfield> open(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    Owned<rcPolyMesh> mesh(rcAllocPolyMesh(), rcFreePolyMesh);
    Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    if (!voxelize(&context, config, vertices, vertexCount, corners, *open) ||
        !partition(&context, config, options.monotone, *open) ||
        !rcBuildContours(&context, *open, config.maxSimplificationError, config.maxEdgeLen, *contours))
        return false;
    if (!contours->nconts) return true;
    if (!rcBuildPolyMesh(&context, *contours, config.maxVertsPerPoly, *mesh) ||
        !rcBuildPolyMeshDetail(&context, *mesh, *open, config.detailSampleDist, config.detailSampleMaxError, *detail))
        return false;
    return !mesh->npolys || pack(options, *mesh, *detail, column, row, tile);
}

dtNavMesh* joined(const rcConfig& config, const std::vector<Tile>& tiles) {
    dtNavMeshParams layout{};
    rcVcopy(layout.orig, config.bmin);
    layout.tileWidth = layout.tileHeight = config.tileSize * config.cs;
    layout.maxTiles = std::max<int>(tiles.size(), 1);
    layout.maxPolys = 1 << (REFERENCE_BITS - dtIlog2(dtNextPow2(layout.maxTiles)));
    Owned<dtNavMesh> mesh(dtAllocNavMesh(), dtFreeNavMesh);
    if (dtStatusFailed(mesh->init(&layout))) return nullptr;
    for (const Tile& tile : tiles)
        if (tile.polygons > layout.maxPolys ||
            dtStatusFailed(mesh->addTile(tile.data, tile.size, DT_TILE_FREE_DATA, 0, nullptr)))
            return nullptr;
    return mesh.release();
}

}  // namespace

extern "C" {

// A query object that holds the mesh, or null where Recast or Detour refuses these options.
dtNavMeshQuery* build(const Options* options, const float* vertices, int vertexCount, const int* triangles, int count) {
    const rcConfig config = configured(*options, vertices, vertexCount);
    int across[2];
    rcCalcGridSize(config.bmin, config.bmax, config.cs, &across[0], &across[1]);
    for (int& cells : across) cells = cells / config.tileSize + 1;
    const auto bins = binned(config, across, vertices, triangles, count);
    std::vector<Tile> tiles;
    for (int index = 0; index < int(bins.size()); index++) {
        Tile tile;
        if (bins[index].empty()) continue;
        if (!buildTile(*options, config, vertices, vertexCount, bins[index], index % across[0], index / across[0], tile))
            return nullptr;
        if (tile.data) tiles.push_back(tile);
    }
    dtNavMesh* mesh = joined(config, tiles);
    if (!mesh) return nullptr;
    dtNavMeshQuery* query = dtAllocNavMeshQuery();
    query->init(mesh, MOST_NODES);
    return query;
}

// The CPU seconds that it takes to build those tiles again which a box reaches, given its least and greatest corners.
// Finding each tile's triangles and putting it into a mesh are left out.
double rebuild(const Options* options, const float* vertices, int vertexCount, const int* triangles, int count,
               const float* box) {
    const rcConfig config = configured(*options, vertices, vertexCount);
    int across[2];
    rcCalcGridSize(config.bmin, config.bmax, config.cs, &across[0], &across[1]);
    for (int& cells : across) cells = cells / config.tileSize + 1;
    const int diagonal[3] = {0, 1, 1};
    const auto bins = binned(config, across, vertices, triangles, count), reached = binned(config, across, box, diagonal, 1);
    std::vector<int> touched;
    for (int index = 0; index < int(bins.size()); index++)
        if (!reached[index].empty()) touched.push_back(index);
    const std::clock_t start = std::clock();
    for (int index : touched) {
        Tile tile;
        if (!buildTile(*options, config, vertices, vertexCount, bins[index], index % across[0], index / across[0], tile))
            return NAN;
        dtFree(tile.data);
    }
    return double(std::clock() - start) / CLOCKS_PER_SEC;
}

// Each straightened path's length in plan, or NaN where no whole path is found.
void find_paths(dtNavMeshQuery* query, const float* starts, const float* goals, int count, double* lengths) {
    static dtPolyRef corridor[MOST_NODES];
    static float points[3 * MOST_NODES];
    const float reach[3] = {0.5f, 0.9f, 0.5f};
    const dtQueryFilter filter;
    for (int pair = 0; pair < count; pair++) {
        dtPolyRef first = 0, last = 0;
        float start[3], goal[3];
        int polygons = 0, corners = 0;
        lengths[pair] = NAN;
        query->findNearestPoly(starts + 3 * pair, reach, &filter, &first, start);
        query->findNearestPoly(goals + 3 * pair, reach, &filter, &last, goal);
        if (!first || !last) continue;
        query->findPath(first, last, start, goal, &filter, corridor, &polygons, MOST_NODES);
        if (!polygons || corridor[polygons - 1] != last) continue;
        query->findStraightPath(start, goal, corridor, polygons, points, nullptr, nullptr, &corners, MOST_NODES);
        lengths[pair] = dtVdist2D(starts + 3 * pair, start) + dtVdist2D(goal, goals + 3 * pair);
        for (int k = 1; k < corners; k++) lengths[pair] += dtVdist2D(points + 3 * (k - 1), points + 3 * k);
    }
}

void release(dtNavMeshQuery* query) {
    dtFreeNavMesh(const_cast<dtNavMesh*>(query->getAttachedNavMesh()));
    dtFreeNavMeshQuery(query);
}
}
