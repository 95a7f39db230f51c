// Vectors in the polynomial basis.

{% include "words" %}
{% include "elementwise" %}
