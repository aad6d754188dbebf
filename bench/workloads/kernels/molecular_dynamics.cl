typedef struct {
    float x, y, z, charge;
    float fx, fy, fz;
} Atom;

// Lennard-Jones and Coulomb forces, over a list of neighbours for each atom.
kernel void forces(global Atom *atoms, global const int *neighbours, int count, float cutoff_squared)
{
    int i = get_global_id(0);
    Atom atom = atoms[i];
    float fx = 0, fy = 0, fz = 0;
    for (int n = 0; n < count; n++) {
        global const Atom *other = &atoms[neighbours[i * count + n]];
        float dx = atom.x - other->x, dy = atom.y - other->y, dz = atom.z - other->z;
        float r2 = dx * dx + dy * dy + dz * dz;
        if (r2 < cutoff_squared) {
            float inverse = 1 / r2, r6 = inverse * inverse * inverse;
            float f = (r6 * (48 * r6 - 24) + atom.charge * other->charge * sqrt(inverse)) * inverse;
            fx += f * dx;
            fy += f * dy;
            fz += f * dz;
        }
    }
    atoms[i].fx = fx;
    atoms[i].fy = fy;
    atoms[i].fz = fz;
}
