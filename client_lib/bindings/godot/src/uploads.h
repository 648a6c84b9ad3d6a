/* PerceptHost's methods that send geometry. Each gives a percept_status. */
#pragma once

#include "native_class.h"

/* upload_triangles(mesh, faces, materials, names). `faces` has three vertices for each triangle.
 * `materials` is empty, or has an index into `names` for each triangle. */
method_function host_upload_triangles;
/* upload_heightfield(mesh, heights, columns): as a HeightMapShape3D holds them, 1 m apart. */
method_function host_upload_heightfield;
/* release_mesh(mesh) */
method_function host_release_mesh;
