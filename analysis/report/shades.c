#include "analysis/report/shades.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "analysis/format.h"

#define DWARFING_RATIO 4

struct shades shades_for(GArray *values)
{
    struct shades shades = {0};
    if (values->len == 0)
        return shades;
    double *sorted = (void *)values->data;
    gsl_sort(sorted, 1, values->len);
    double least = sorted[0], median = sorted[values->len / 2], greatest = sorted[values->len - 1];
    bool is_dwarfed = median > 0 && greatest > DWARFING_RATIO * median;
    double low = fmax(least, median / DWARFING_RATIO);

    for (int i = 0; i < SHADES; i++) {
        double share = (i + 1.0) / SHADES;
        shades.tops[i] = to_digits(is_dwarfed ? low * pow(greatest / low, share) : greatest * share,
                                   PREDICTED_DIGITS);
    }
    return shades;
}

const char *shade_of(struct html *page, const struct shades *shades, double value)
{
    int shade = 0;
    while (shade < SHADES - 1 && value > shades->tops[shade])
        shade++;
    return html_text(page, "s%d", shade + 1);
}
